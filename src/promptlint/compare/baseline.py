"""Scans and judges the base, on the terms of the work tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from promptlint.config import Config, load_config
from promptlint.config.load import FILE_NAMES, parse_config
from promptlint.errors import FileError, PromptlintError
from promptlint.measure import Meter, measure
from promptlint.model import Context
from promptlint.model.changes import Gap
from promptlint.scan import Scan, Scope
from promptlint.text.globs import Globs
from promptlint.tree.overlay import Change, Overlay
from promptlint.tree.revision import MissingFromBase, Revision


def config_of_base(scope: Scope, changes: Mapping[str, Change | None]) -> tuple[Config, list[Gap]]:
    """The config that the base had or, if it was the same or broken, the new one; and the gap that leaves."""
    path = scope.config.path
    if path not in changes and not any(name.endswith(FILE_NAMES) for name in changes):
        return scope.config, []
    base = Overlay(scope.tree, changes)
    try:
        if not path or _is_the_nearest(scope):
            old = load_config(base, scope.start)
        elif path in changes:
            old = (parse_config(base.read(path), path) if base.is_file(path) else None) or Config()
        else:
            old = scope.config
    except PromptlintError as error:
        return scope.config, [Gap(path, f"the config was not compared: in the base, {error}")]
    return old._replace(snapshots={server: file for server, file in old.snapshots.items() if base.is_file(file)}), []


def _is_the_nearest(scope: Scope) -> bool:
    try:
        return load_config(scope.tree, scope.start).path == scope.config.path
    except PromptlintError:
        return False


def _with_old_sources(scope: Scope, old: Config) -> Config:
    """The new config, but with the files that the base's apps were made of: those are facts, not settings."""
    new = scope.config
    if old is new:
        return new

    def gone(patterns: Sequence[Globs]) -> Iterator[Globs]:
        return (globs for globs in patterns if not any(map(globs.matches, scope.tree.files)))

    old_names, new_names = ({app.name for app in config.contexts} for config in (old, new))
    # An app that is only now declared was there before, unless it is an old one under a new name.
    declared = (app for app in new.contexts if app.name not in old_names and old_names <= new_names)
    return new._replace(
        prompts=(*new.prompts, *gone(old.prompts)),
        tools=(*new.tools, *gone(old.tools)),
        contexts=(*old.contexts, *declared),
        snapshots={**new.snapshots, **old.snapshots},
    )


def scan_base(
    scope: Scope, old_config: Config, revision: Revision, rescan: Callable[[Scope], Scan]
) -> tuple[Scan, list[Gap]]:
    """The scan, and its gaps. A broken file must not block its own repair, so the new version stands in for it."""
    scope = scope._replace(config=_with_old_sources(scope, old_config), is_base=True)
    # A server's first snapshot shows tools that it had all along.
    snapshots = scope.config.snapshots.values()
    usable = {path: old for path, old in revision.changes.items() if old or path not in snapshots}
    gaps = []
    while True:
        try:
            scanned = rescan(scope._replace(tree=Overlay(scope.tree, usable)))
        except PromptlintError as error:
            if not usable:
                raise
            path = (Overlay(scope.tree, usable).real(error.path) or error.path) if isinstance(error, FileError) else ""
            if usable.get(path):
                # Text that only this clone lacks can be fetched, and until then it can hide growth.
                fails = isinstance(error, MissingFromBase) and path in revision.staged
                gaps.append(Gap(path, f"{path} was not compared: in the base, {error}", fails=fails))
                del usable[path]
            else:
                gaps.append(Gap("", f"nothing was compared: in the base, {error}", fails=True))
                usable = {}
        else:
            there = (context for context in scanned.contexts if context.pieces or context.kind == "agent")
            return scanned._replace(contexts=tuple(there)), gaps


def measured_like(old: Context, new: Context | None, scope: Scope) -> Context:
    """A context of the base under the name, budget and model that it has now, so that only its text can differ."""
    if new is None or (old.name, old.model) == (new.name, new.model):
        return old
    assert isinstance(new.meter, Meter)
    pieces = (
        replace(piece, body="", hidden_tokens=0) if piece.tool and old.kind == "app" else piece for piece in old.pieces
    )
    return measure(replace(old, name=new.name, model=new.model, pieces=tuple(pieces)), scope, new.meter.tokenizer.name)
