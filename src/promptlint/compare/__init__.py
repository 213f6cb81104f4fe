"""Compares the work tree with a base revision."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from promptlint.compare.baseline import config_of_base, measured_like, scan_base
from promptlint.compare.contexts import context_change, paired_contexts
from promptlint.compare.files import phrases_in_documents, renamed_files
from promptlint.compare.gaps import count_alike, moved_to_run_time, scope_for_base
from promptlint.compare.loosened import loosened, new_suppressions
from promptlint.compare.missing import missing_from_clone
from promptlint.compare.status import with_status
from promptlint.linter.registry import RuleSet
from promptlint.linter.run import run_rules
from promptlint.model import Finding
from promptlint.model.changes import Comparison, ContextChange, Gap
from promptlint.scan import Scan, Scope
from promptlint.tree import WorkTree
from promptlint.tree.overlay import written
from promptlint.tree.revision import Revision, merge_base


def compare_with_base(
    head: Scan,
    revision: str,
    rules: RuleSet,
    rescan: Callable[[Scope], Scan],
    disk: WorkTree,
    unsaved: Collection[str],
) -> tuple[Scan, tuple[Finding, ...]]:
    """The scan with what changed since the merge base, and the findings with their status."""
    with merge_base(disk, revision) as found:
        found = _with_unsaved(found, disk, unsaved)
        changed = found.changes
        old_config, gaps = config_of_base(head.scope, changed)
        base, broken = scan_base(scope_for_base(head, changed), old_config, found, rescan) if changed else (head, [])
        gaps += broken
        gaps += missing_from_clone(base, head, disk, found, reported={gap.path for gap in broken if gap.fails})
        head, unread = count_alike(base, head, changed, rescan)
        renames = renamed_files(base, head, changed)
        gaps += [*unread, *moved_to_run_time(base, head, renames, unread)]
        base, head, contexts = _side_by_side(base, head, renames, changed, gaps)
        relaxed = (*loosened(old_config, head, contexts, rules), *new_suppressions(base, head, changed))
        comparison = Comparison(revision, found.commit, contexts, relaxed, tuple(gaps))
        notes = dict.fromkeys((*(gap.message for gap in gaps), *head.notes))
        head = head._replace(notes=tuple(notes), comparison=comparison)
        after = run_rules(head, rules)
        before = run_rules(base, rules) if changed or gaps else after
        return head, with_status(base, head, before, after, renames, changed, rules)


def _with_unsaved(found: Revision, disk: WorkTree, unsaved: Collection[str]) -> Revision:
    """Where an unsaved file is all that differs, the base has what the disk has."""
    on_disk = {path: written(disk.read(path)) if disk.is_file(path) else None for path in unsaved}
    return found._replace(changes=on_disk | found.changes)


def _side_by_side(
    base: Scan, head: Scan, renames: Mapping[str, str], changed: Collection[str], gaps: Sequence[Gap]
) -> tuple[Scan, Scan, tuple[ContextChange, ...]]:
    documents = cache(partial(phrases_in_documents, head, changed))
    incomplete = {name for gap in gaps for name in gap.contexts}
    olds, news, changes = [], [], []
    for old, new in paired_contexts(base.contexts, head.contexts, renames):
        old_name = old.name if old and new and old.name != new.name else ""
        lacks_text = any(context.name in incomplete for context in (old, new) if context)
        if old:
            olds.append(old := measured_like(old, new, base.scope))
        if new:
            base_tokens = old.total_tokens if old else 0
            news.append(replace(new, base_tokens=base_tokens, incomplete=new.incomplete or lacks_text))
        change = context_change(old, new, renames, documents)._replace(old_name=old_name)
        if lacks_text and change.change < 0:
            change = change._replace(compared=False, pieces=(), deferred=0)
        changes.append(change)
    return base._replace(contexts=tuple(olds)), head._replace(contexts=tuple(news)), tuple(changes)
