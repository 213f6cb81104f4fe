"""The hooks whose output Copilot CLI puts in its first request. It takes JSON only, and ignores matchers."""

import posixpath

from promptlint.agents.shared.assembly import wrap_pieces
from promptlint.agents.shared.hooks import find_hooks, read_output
from promptlint.agents.shared.loader import Loader
from promptlint.agents.shared.settings import get, get_last, read_settings

_WRAPPERS = {
    **dict.fromkeys(("sessionStart", "SessionStart"), ("", "\n\n")),
    **dict.fromkeys(("userPromptSubmitted", "UserPromptSubmit"), ("<system_reminder>\n", "\n</system_reminder>\n")),
}
_CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


def load(loader: Loader) -> None:
    files = read_settings(loader, loader.files_in(".github/hooks", ".json", depth=1), "JSONC", "runs none of its hooks")
    files += read_settings(loader, _CLAUDE_SETTINGS, "JSONC", "")
    for hook in find_hooks((file for file in files if not get_last([file], "disableAllHooks", False)), *_WRAPPERS):
        folder = posixpath.normpath(get(hook.settings, "cwd", "."))
        command = get(hook.settings, "bash", hook.command)
        output = read_output(loader, hook, command, "" if folder == "." else folder)
        loader.pieces += wrap_pieces(output.field("additionalContext"), *_WRAPPERS[hook.event])
