"""The files that a run is about. From the moment that they are opened, git lists them in the background."""

import os
from typing import NamedTuple

from promptlint.errors import PromptlintError
from promptlint.options import Options
from promptlint.tree import WorkTree
from promptlint.tree.targets import Targets, locate


class Opened(NamedTuple):
    options: Options
    targets: Targets
    disk: WorkTree


def open_files(options: Options, cwd: str | None = None) -> Opened:
    """`cwd` is the folder that the paths in `options` are relative to; by default the current one."""
    targets = locate(options.paths, os.path.realpath(cwd or os.getcwd()))
    if len(targets.starts) > 1 and options.base:
        raise PromptlintError("--base takes one folder at a time")
    return Opened(options, targets, open_work_tree(targets.root, options))


def open_work_tree(root: str, options: Options) -> WorkTree:
    # pre-commit hides unstaged edits from a hook, but not untracked files, which are no part of the commit either.
    in_hook = os.environ.get("PRE_COMMIT") == "1" and options.skip_ignored
    has_base = options.base is not None
    return WorkTree(root, skip_ignored=options.skip_ignored or has_base, skip_untracked=in_hook, compare=has_base)
