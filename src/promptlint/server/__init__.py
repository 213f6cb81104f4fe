"""The language server. It runs `check` on an editor's buffers, translates the report, and writes no file.

`session` answers the editor, `schedule` decides when to check, and `workspace` holds a `folder` with its report for
each of the editor's folders. The other modules only translate.
"""
