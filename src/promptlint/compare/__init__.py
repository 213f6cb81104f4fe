"""Compares the work tree with a base revision."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from promptlint.compare.baseline import config_of_base, measured_like, scan_base, with_old_sources
from promptlint.compare.changes import Comparison, ContextChange
from promptlint.compare.contexts import context_change, paired_contexts
from promptlint.compare.files import renamed_files, unloaded_phrases
from promptlint.compare.loosened import loosened, new_suppressions
from promptlint.compare.status import with_status
from promptlint.errors import PromptlintError
from promptlint.judge import judge
from promptlint.model import Finding
from promptlint.scan import Scan, Scope
from promptlint.tree import WorkTree, inside
from promptlint.tree.overlay import Overlay
from promptlint.tree.revision import Revision, merge_base


def against_base(
    head: Scan, revision: str, rescan: Callable[[Scope], Scan]
) -> tuple[Scan, tuple[Finding, ...], Comparison]:
    """The scan with its base figures, the findings with their status, and what changed since the merge base."""
    scope = head.scope
    assert isinstance(scope.tree, WorkTree)
    with merge_base(scope.tree, revision) as found:
        changed, notes = found.changes, [*head.notes, *_submodule_notes(head, found)]
        base_tree = Overlay(scope.tree, changed)
        try:
            old_config = config_of_base(scope, base_tree, changed)
        except PromptlintError as error:
            old_config = scope.config
            notes.append(f"the config was not compared: in the base, {error}")
        base_scope = scope._replace(config=with_old_sources(scope, old_config, base_tree))
        base, broken = scan_base(base_scope, changed, rescan) if changed else (head, [])

        renames = renamed_files(base, head, changed)
        documents = cache(partial(unloaded_phrases, head, changed))
        olds, news = [], []
        contexts: list[ContextChange] = []
        for old, new in paired_contexts(base.contexts, head.contexts, renames):
            old_name = old.name if old and new and old.name != new.name else ""
            if old:
                olds.append(old := measured_like(old, new, base.scope))
            if new:
                news.append(replace(new, base_tokens=old.total_tokens if old else 0))
            contexts.append(context_change(old, new, renames, documents)._replace(old_name=old_name))

        relaxed = [] if old_config is scope.config else list(loosened(old_config, head, contexts))
        comparison = Comparison(
            revision, found.commit, tuple(contexts), (*relaxed, *new_suppressions(base, head, changed))
        )
        base = base._replace(contexts=tuple(olds))
        head = head._replace(contexts=tuple(news), notes=(*notes, *broken), comparison=comparison)
        after = judge(head)
        before = judge(base) if changed else after
        return head, with_status(base, head, before, after, renames, comparison, changed), comparison


def _submodule_notes(head: Scan, base: Revision) -> Iterator[str]:
    for submodule in base.submodules:
        if any(inside(piece.path, submodule) for context in head.contexts for piece in context.pieces):
            yield f"the submodule {submodule} changed, but its files count as they are now on both sides"
