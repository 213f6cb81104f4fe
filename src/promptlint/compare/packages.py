"""Compares the packages of two scans. What they share with their agent is compared once, with the agent."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from functools import cached_property

from promptlint.compare.contexts import Documents, Renames, compare_contexts, pair_changed_pieces
from promptlint.compare.deferred import count_moved_in, find_released_phrases
from promptlint.compare.matching import Pairing
from promptlint.model import Context
from promptlint.model.changes import ContextChange
from promptlint.packages import PackageLoader
from promptlint.scan import Scan


def compare_packages(
    base: Scan, head: Scan, renames: Renames, documents: Documents
) -> tuple[Scan, Scan, tuple[ContextChange, ...]]:
    """Return the base under today's names, the head with its base totals, and the packages' own changes."""
    olds: list[Context] = []
    news: dict[str, Context] = {}
    changes: list[ContextChange] = []
    for name in dict.fromkeys(package.parent.name for package in (*head.packages, *base.packages) if package.parent):
        agent = _AgentsPackages(_Side(base, name), _Side(head, name), renames, documents)
        for old, new in agent.pair():
            if old and new:
                olds.append(replace(old, name=new.name))
            if new:
                news[new.name] = replace(new, base_tokens=old.total_tokens if old else 0)
            if change := agent.compare(old, new):
                changes.append(change)
    old_names = {package.name for package in base.packages} | {change.name for change in changes if change.old_name}
    base = base._replace(packages=tuple(old for old in olds if old.name in old_names))
    return base, head._replace(packages=tuple(news[package.name] for package in head.packages)), tuple(changes)


class _Side:
    """One agent in the base or in the work tree."""

    def __init__(self, scan: Scan, name: str) -> None:
        self.parent = next((context for context in scan.contexts if context.name == name), None)
        self.packages = [package for package in scan.packages if package.parent and package.parent.name == name]
        self._loader = self.parent and PackageLoader(self.parent, scan.scope, scan.tokenizer)

    def load(self, folder: str) -> Context | None:
        """What the agent loads in a folder that has nothing of its own on this side: what the folders above have."""
        return self._loader.load(folder) if self._loader else None


class _AgentsPackages:
    """The packages of one agent on both sides."""

    def __init__(self, base: _Side, head: _Side, renames: Renames, documents: Documents) -> None:
        self._base, self._head, self._renames, self._documents = base, head, renames, documents

    def pair(self) -> Iterator[tuple[Context | None, Context | None]]:
        """Pair by folder, or else by renamed files. A new package starts from what an agent there loaded before."""
        pairing = Pairing(self._base.packages, self._head.packages).by(lambda package: package.folder)
        pairing.by(
            lambda package: frozenset(self._renames.get(piece.path, piece.path) for piece in package.own) or None
        )
        for old, new in pairing.aligned():
            if old and not new:
                new = self._head.load(old.folder)
            elif new and not old:
                old = self._base.load(new.folder)
            yield old, new

    def compare(self, old: Context | None, new: Context | None) -> ContextChange | None:
        """The change in a package, or None if nothing of its own changed."""
        own_old, own_new = self._keep_own(old), self._keep_own(new)
        change = compare_contexts(own_old, own_new, self._renames, self._documents)
        if not change.pieces and not change.new_uncounted:
            return None
        package = new or old
        assert package is not None
        assert package.parent is not None
        moved_in = self._count_moved_in(own_old, own_new)
        change = change._replace(
            before=old.total_tokens if old else None,
            after=new.total_tokens if new else None,
            old_name=old.name if old and old.name != package.name else "",
            pieces=tuple(piece._replace(moved_in=moved_in.get(piece.path, 0)) for piece in change.pieces),
            agent=package.parent.name,
        )
        if new and new.incomplete and change.change < 0:  # the saving may be only the text that could not be counted
            return change._replace(compared=False, pieces=(), deferred=0)
        return change

    def _keep_own(self, package: Context | None) -> Context | None:
        return package and replace(package, pieces=package.own)

    def _count_moved_in(self, old: Context | None, new: Context | None) -> Mapping[str, int]:
        pairs = pair_changed_pieces(old, new, self._renames)
        return {after.path: count_moved_in(before, after, self._released) for before, after in pairs if after}

    @cached_property
    def _released(self) -> Set[str]:
        return find_released_phrases(
            pair_changed_pieces(self._base.parent, self._head.parent, self._renames), ["always"]
        )
