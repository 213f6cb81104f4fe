"""Scans and judges the base, on the terms of the work tree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from promptlint.config import Config, load_config
from promptlint.config.load import parse_config
from promptlint.errors import PromptlintError
from promptlint.measure import Meter, measure
from promptlint.model import Context
from promptlint.scan import Scan, Scope
from promptlint.text.globs import Globs
from promptlint.tree import Tree
from promptlint.tree.overlay import Change, Overlay


def config_of_base(scope: Scope, base: Tree, changed: Mapping[str, object]) -> Config:
    """Raises PromptlintError if it is broken."""
    path = scope.config.path
    if path not in changed and not any(name.endswith(".toml") for name in changed):
        return scope.config
    if not path or _is_the_nearest(scope):
        return load_config(base, scope.start)
    if path not in changed:
        return scope.config
    return (parse_config(base.read(path), path) if base.is_file(path) else None) or Config()


def _is_the_nearest(scope: Scope) -> bool:
    try:
        return load_config(scope.tree, scope.start).path == scope.config.path
    except PromptlintError:
        return False


def with_old_sources(scope: Scope, old: Config, base: Tree) -> Config:
    """The new config, but with the files that the base's apps were made of: those are facts, not settings."""
    new = scope.config

    def in_base(patterns: Sequence[Globs]) -> tuple[Globs, ...]:
        return tuple(globs for globs in patterns if any(map(globs.matches, base.files)))

    def gone(patterns: Sequence[Globs]) -> Iterator[Globs]:
        return (globs for globs in patterns if old is not new and not any(map(globs.matches, scope.tree.files)))

    old_names, new_names = ({app.name for app in config.contexts} for config in (old, new))
    # An app that is only now declared was there before, unless it is an old one under a new name.
    apps = [*old.contexts, *(app for app in new.contexts if app.name not in old_names and old_names <= new_names)]
    snapshots = [*new.snapshots.items(), *old.snapshots.items()]
    return new._replace(
        prompts=in_base([*new.prompts, *gone(old.prompts)]),
        tools=in_base([*new.tools, *gone(old.tools)]),
        contexts=tuple(app._replace(system=in_base(app.system), tools=in_base(app.tools)) for app in apps),
        snapshots={server: path for server, path in snapshots if base.is_file(path)},
    )


def scan_base(
    scope: Scope, changes: Mapping[str, Change | None], rescan: Callable[[Scope], Scan]
) -> tuple[Scan, list[str]]:
    """The scan, and notes. A broken file must not block its own repair, so the new version stands in for it."""
    usable, notes = dict(changes), []
    while True:
        try:
            scanned = rescan(scope._replace(tree=Overlay(scope.tree, usable)))
        except PromptlintError as error:
            broken = max((path for path, old in usable.items() if old and path in str(error)), key=len, default=None)
            if broken is None:
                raise PromptlintError(f"in the base, {error}") from error
            del usable[broken]
            notes.append(f"in the base, {error}; it counts as it is now on both sides")
        else:
            there = (context for context in scanned.contexts if context.pieces or context.kind == "agent")
            return scanned._replace(contexts=tuple(there)), notes


def measured_like(old: Context, new: Context | None, scope: Scope) -> Context:
    """A context of the base under the name, budget and model that it has now, so that only its text can differ."""
    if new is None or (old.name, old.model) == (new.name, new.model):
        return old
    assert isinstance(new.meter, Meter)
    pieces = (
        replace(piece, body="", hidden_tokens=0) if piece.tool and old.kind == "app" else piece for piece in old.pieces
    )
    return measure(replace(old, name=new.name, model=new.model, pieces=tuple(pieces)), scope, new.meter.tokenizer.name)
