"""Finds the other copies of a section: twins, which move along with it, and duplicates, of which one is enough."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from promptlint.advice.document import Reading
from promptlint.advice.files import is_divisible
from promptlint.agents import AGENTS
from promptlint.extract.address import Target, target_at
from promptlint.extract.cut import without_frontmatter
from promptlint.extract.readers import Readers
from promptlint.extract.section import lines_of
from promptlint.text.address import places
from promptlint.tree import inside

TWIN_SHARE = 0.9  # of the text of each is in the other


class Copies:
    """The sections of the files that always load, by their headings."""

    def __init__(self, readers: Readers) -> None:
        self.readers = readers
        self.texts = {path: readers.tree.text(path) for path in readers.always_loaded_files if is_divisible(path)}
        self.targets: list[Target] = []  # each before its subsections
        self._by_heading: dict[str, list[Target]] = defaultdict(list)
        for path, text in self.texts.items() if len(self.texts) > 1 else ():
            for place in (None, *places(text)):
                target = target_at(path, text, place)
                self.targets.append(target)
                self._by_heading[_key(target)].append(target)

    def twins_of(self, target: Target) -> Iterator[tuple[Target, set[str]]]:
        """Nearly the same text under the same heading in another file, with the lines that only it has."""
        for other in self._namesakes(target):
            ours, theirs = set(self.lines(target)), set(self.lines(other))
            if _size(ours & theirs) >= TWIN_SHARE * max(_size(ours), _size(theirs), 1):
                yield other, theirs - ours

    def original_of(self, target: Target) -> Target | None:
        """A copy that all of this one's readers load anyway, so that this one can go."""
        for other in self._namesakes(target):
            is_same = other.above == target.above or (_is_top(target) and _is_top(other))
            if is_same and self.lines(other) == self.lines(target) and self._stands_in(other, target):
                return other
        return None

    def lines(self, target: Target) -> list[str]:
        """Below the heading."""
        text = self.texts[target.path]
        if target.place is None:
            return lines_of(without_frontmatter(text))
        return lines_of(text[target.place.span.start : target.place.span.end])[bool(target.heading) :]

    def _namesakes(self, target: Target) -> list[Target]:
        others = self._by_heading.get(_key(target), []) if target.path in self.texts else []
        return [other for other in others if other.path != target.path]

    def _stands_in(self, original: Target, copy: Target) -> bool:
        readers = self.readers
        ours, theirs = readers.always_loading(copy.path), readers.always_loading(original.path)
        if not ours.keys() <= theirs.keys() or any(theirs[name].piece.end_line < original.end_line for name in ours):
            return False
        if readers.tree.is_ignored(original.path) and not readers.tree.is_ignored(copy.path):
            return False
        if not inside(readers.project_folder(copy.path), readers.project_folder(original.path)):
            return False  # an agent that starts higher up has only the copy
        # An agent's other products may not read a rival's file as its command line does.
        return any(_is_agents_own(ours[name]) and _is_agents_own(theirs[name]) for name in ours)


def _key(target: Target) -> str:
    """The heading, less its number and markup. Whole files are compared only with each other."""
    words = re.sub(r"^[\d\W]+|[\W_]", "", target.heading.casefold())
    return f"/{words}" if target.is_whole else words


def _is_top(target: Target) -> bool:
    return target.place is None or target.place.trail[-2:-1] != (target.above,)


def _size(lines: set[str]) -> int:
    return sum(map(len, lines))


def _is_agents_own(reading: Reading) -> bool:
    agent, holder = AGENTS[reading.context.name], (*reading.piece.via, reading.piece.path)[0]
    return posixpath.basename(holder) in agent.files or any(f"/{name}/" in f"/{holder}" for name in agent.folders)
