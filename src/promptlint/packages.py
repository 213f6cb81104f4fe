"""Loads and measures the packages of a monorepo. What they have in common is read and counted once."""

from collections.abc import Iterable
from dataclasses import replace

from promptlint.agents.packages import Results, as_package, find_packages, has_only_named_files, load_package
from promptlint.errors import FileError
from promptlint.measure import measure
from promptlint.model import Context, Piece
from promptlint.scan import Scope


def load_packages(contexts: Iterable[Context], scope: Scope, tokenizer: str) -> tuple[Context, ...]:
    """A context for each agent in each folder that has instructions for it."""
    packages: list[Context] = []
    for parent in contexts:
        packages += map(PackageLoader(parent, scope, tokenizer).load, find_packages(parent, scope))
    return tuple(package for package in packages if package.own or package.own_uncounted)


class PackageLoader:
    """Loads the packages of one agent."""

    def __init__(self, parent: Context, scope: Scope, tokenizer: str) -> None:
        self._parent, self._scope, self._tokenizer = parent, scope, tokenizer
        self._results: Results = {}
        self._common: Context | None = None  # the rules and listings, once a package has shown them

    def load(self, folder: str) -> Context:
        """A package that is past a limit is incomplete. It does not end the run, since few requests start there."""
        try:
            if not has_only_named_files(self._parent, folder, self._scope):
                return self._measure(load_package(self._parent, folder, self._scope, self._results))
            return self._load_sharing(folder)
        except FileError as error:
            empty = Context("", "agent", self._parent.model, (), uncounted=(str(error),), incomplete=True)
            return self._measure(as_package(empty, self._parent, folder))

    def _load_sharing(self, folder: str) -> Context:
        named = load_package(self._parent, folder, self._scope, self._results, only_named_files=True)
        if common := self._common:
            named = self._measure(named)
            return replace(
                named,
                pieces=named.pieces + common.pieces,
                uncounted=named.uncounted + common.uncounted,
                incomplete=named.incomplete or common.incomplete,
            )
        whole = self._measure(load_package(self._parent, folder, self._scope, self._results))
        rest = _subtract(whole, self._measure(named))
        if rest is not None and set(named.uncounted) <= set(whole.uncounted):
            uncounted = tuple(name for name in whole.uncounted if name not in named.uncounted)
            self._common = replace(whole, pieces=rest, uncounted=uncounted)
        return whole

    def _measure(self, package: Context) -> Context:
        package = measure(package, self._scope, self._tokenizer)
        if self._scope.config.named_budget(package.name) is not None:
            return package
        # A package loads most of what its agent does, so it may have as much.
        return replace(package, budget=max(package.budget or 0, self._parent.budget or 0), budget_is_default=True)


def _subtract(whole: Context, part: Context) -> tuple[Piece, ...] | None:
    """The pieces that a part lacks. None if they change the part's own, as when a rule takes over its wrapper."""
    in_part = {(piece.path, piece.text) for piece in part.pieces}
    rest = tuple(piece for piece in whole.pieces if (piece.path, piece.text) not in in_part)
    return rest if len(rest) + len(part.pieces) == len(whole.pieces) else None
