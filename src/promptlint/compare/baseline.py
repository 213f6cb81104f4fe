"""Scans the base with the settings of the work tree, so that only the text differs between the two."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from promptlint import agents
from promptlint.config import Config, load_config
from promptlint.config.load import FILE_NAMES, parse_config
from promptlint.errors import FileError, PromptlintError
from promptlint.measure import TokenizerMeter, measure
from promptlint.model import Context
from promptlint.model.changes import Gap
from promptlint.packages import load_packages
from promptlint.scan import Scan, Scope
from promptlint.text.globs import Globs
from promptlint.tree.overlay import Change, Overlay
from promptlint.tree.revision import MissingFromBase, Revision


def load_base_config(scope: Scope, changes: Mapping[str, Change | None]) -> tuple[Config, list[Gap]]:
    """Load the config that the base had. If it was broken, return the new one and a gap that says so."""
    path = scope.config.path
    if path not in changes and not any(name.endswith(FILE_NAMES) for name in changes):
        return scope.config, []
    base = Overlay(scope.tree, changes)
    try:
        if not path or _uses_nearest_config(scope):
            old = load_config(base, scope.start)
        elif path in changes:
            old = (parse_config(base.read(path), path) if base.is_file(path) else None) or Config()
        else:
            old = scope.config
    except PromptlintError as error:
        return scope.config, [Gap(path, f"the config was not compared: in the base, {error}")]
    snapshots = {server: file for server, file in old.snapshots.items() if base.is_file(file)}
    return old._replace(snapshots=snapshots), []


def _uses_nearest_config(scope: Scope) -> bool:
    """Whether the run's config is the one that it would find without --config."""
    try:
        return load_config(scope.tree, scope.start).path == scope.config.path
    except PromptlintError:
        return False


def _with_old_sources(scope: Scope, old: Config) -> Config:
    """Return the new config, with the old one's lists of the files that its apps were made of."""
    new = scope.config
    if old is new:
        return new

    def matching_nothing_now(patterns: Sequence[Globs]) -> Iterator[Globs]:
        return (globs for globs in patterns if not any(map(globs.matches, scope.tree.files)))

    old_names = {app.name for app in old.contexts}
    new_names = {app.name for app in new.contexts}
    # An app that is only now declared was there before, unless it is an old one under a new name.
    declared = []
    if old_names <= new_names:
        declared = [app for app in new.contexts if app.name not in old_names]
    return new._replace(
        prompts=(*new.prompts, *matching_nothing_now(old.prompts)),
        tools=(*new.tools, *matching_nothing_now(old.tools)),
        contexts=(*old.contexts, *declared),
        snapshots={**new.snapshots, **old.snapshots},
    )


def scan_base(
    scope: Scope, old_config: Config, revision: Revision, rescan: Callable[[Scope], Scan]
) -> tuple[Scan, list[Gap]]:
    """Scan the base, and list the gaps.

    A file that was broken in the base must not block its own repair, so the scan is tried again with its new version.
    """
    scope = scope._replace(config=_with_old_sources(scope, old_config), is_base=True)
    # A server's first snapshot shows tools that it had all along.
    snapshots = scope.config.snapshots.values()
    old_files = {path: old for path, old in revision.changes.items() if old or path not in snapshots}
    gaps = []
    while True:
        try:
            scan = rescan(scope._replace(tree=Overlay(scope.tree, old_files)))
        except PromptlintError as error:
            if not old_files:
                raise
            path = _path_of_error(error, Overlay(scope.tree, old_files))
            if old_files.get(path):
                # Text that only this clone lacks can be fetched, and until then it can hide growth.
                fails = isinstance(error, MissingFromBase) and path in revision.staged
                gaps.append(Gap(path, f"{path} was not compared: in the base, {error}", fails=fails))
                del old_files[path]
            else:
                gaps.append(Gap("", f"nothing was compared: in the base, {error}", fails=True))
                old_files = {}
        else:
            existing = tuple(context for context in scan.contexts if context.pieces or context.kind != "app")
            return scan._replace(contexts=existing), gaps


def add_new_agents(base: Scan, head: Scan) -> Scan:
    """Add the agents that only the work tree has files of, where they would have loaded something in the base too.

    Claude Code read AGENTS.md before the repository got a .claude folder, so that text is no growth.
    """
    known = {context.name for context in base.contexts}
    loaded = []
    for context in head.contexts:
        if context.kind == "agent" and context.name not in known:
            with suppress(FileError):  # it then counts as new, which hides no growth
                loaded.append(measure(agents.load(context.name, base.scope), base.scope, base.tokenizer))
    added = tuple(context for context in loaded if context.pieces)
    packages = load_packages(added, base.scope, base.tokenizer)
    return base._replace(contexts=base.contexts + added, packages=base.packages + packages)


def _path_of_error(error: PromptlintError, tree: Overlay) -> str:
    """Return the real path of the file that an error is about, or "" if it is about none."""
    if not isinstance(error, FileError):
        return ""
    return tree.real(error.path) or error.path


def measure_like(old: Context, new: Context | None, scope: Scope) -> Context:
    """Measure a context of the base with the name, budget and model that it has now, so that only its text differs."""
    if new is None or (old.name, old.model) == (new.name, new.model):
        return old
    assert isinstance(new.meter, TokenizerMeter)
    pieces = []
    for piece in old.pieces:
        if piece.tool and old.kind == "app":  # measuring renders it again, for the new model
            pieces.append(replace(piece, body="", hidden_tokens=0))
        else:
            pieces.append(piece)
    renamed = replace(old, name=new.name, model=new.model, pieces=tuple(pieces))
    return measure(renamed, scope, new.meter.tokenizer.name)
