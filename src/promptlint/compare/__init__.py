"""Compares the work tree with a base revision."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from promptlint.compare.baseline import add_new_agents, load_base_config, measure_like, scan_base
from promptlint.compare.contexts import Documents, compare_contexts, pair_contexts
from promptlint.compare.files import DocumentIndex, find_renames
from promptlint.compare.gaps import count_same_files, find_run_time_gaps, scope_for_base
from promptlint.compare.loosened import describe_loosening, describe_new_suppressions
from promptlint.compare.lost import mark_lost_text
from promptlint.compare.missing import find_missing_from_clone
from promptlint.compare.packages import compare_packages
from promptlint.compare.status import assign_statuses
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
    """Compare `head`, the scan of the work tree, with its merge base with `revision`.

    Return the scan with its comparison, and the findings with their status.
    """
    with merge_base(disk, revision) as committed:
        base_revision = _with_unsaved(committed, disk, unsaved)
        changed = base_revision.changes

        # Scan the base. Whatever cannot be compared is a gap.
        old_config, gaps = load_base_config(head.scope, changed)
        base = head
        scan_gaps: list[Gap] = []
        if changed:
            base, scan_gaps = scan_base(scope_for_base(head, changed), old_config, base_revision, rescan)
            base = add_new_agents(base, head)
        gaps += scan_gaps
        reported = {gap.path for gap in scan_gaps if gap.fails}
        gaps += find_missing_from_clone(base, head, disk, base_revision, reported)

        # Make both sides count the same files.
        head, unread = count_same_files(base, head, changed, rescan)
        renames = find_renames(base, head, changed)
        gaps += unread
        gaps += find_run_time_gaps(base, head, renames, unread)

        # Compare the totals and the settings.
        documents = DocumentIndex(head, changed).locate
        base, head, contexts = _compare_scans(base, head, renames, documents, gaps)
        base, head, packages = compare_packages(base, head, renames, documents)
        loosened = list(describe_loosening(old_config, head, contexts, rules))
        loosened += describe_new_suppressions(base, head, changed)
        comparison = Comparison(revision, base_revision.commit, contexts, tuple(loosened), tuple(gaps), packages)
        notes = [gap.message for gap in gaps] + list(head.notes)
        head = head._replace(notes=tuple(dict.fromkeys(notes)), comparison=comparison)

        # Compare the findings.
        after = run_rules(head, rules)
        before = run_rules(base, rules) if changed or gaps else after
        findings = assign_statuses(base, head, before, after, renames, changed, rules)
        return head._replace(comparison=mark_lost_text(comparison, base, findings, rules)), findings


def _with_unsaved(revision: Revision, disk: WorkTree, unsaved: Collection[str]) -> Revision:
    """Add the unsaved files to what changed. Where git sees no change in one, the base has what the disk has."""
    on_disk = {path: written(disk.read(path)) if disk.is_file(path) else None for path in unsaved}
    return revision._replace(changes=on_disk | revision.changes)


def _compare_scans(
    base: Scan, head: Scan, renames: Mapping[str, str], documents: Documents, gaps: Sequence[Gap]
) -> tuple[Scan, Scan, tuple[ContextChange, ...]]:
    """Return the base under today's names and models, the head with its base totals, and each context's change."""
    incomplete = {name for gap in gaps for name in gap.contexts}
    old_contexts = []
    new_contexts = []
    changes = []
    for old, new in pair_contexts(base.contexts, head.contexts, renames):
        old_name = old.name if old and new and old.name != new.name else ""
        lacks_text = any(context.name in incomplete for context in (old, new) if context)
        lacks_text |= bool(new and new.kind == "plugin" and new.incomplete)
        if old:
            old = measure_like(old, new, base.scope)
            old_contexts.append(old)
        if new:
            base_tokens = old.total_tokens if old else 0
            new_contexts.append(replace(new, base_tokens=base_tokens, incomplete=new.incomplete or lacks_text))
        change = compare_contexts(old, new, renames, documents)._replace(old_name=old_name)
        if lacks_text and change.change < 0:  # the saving may be only the text that could not be counted
            change = change._replace(compared=False, pieces=(), deferred=0)
        changes.append(change)
    return base._replace(contexts=tuple(old_contexts)), head._replace(contexts=tuple(new_contexts)), tuple(changes)
