"""Finds the other copies of a section: twins, which move along with it, and duplicates, of which one is enough."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from promptlint.advice.document import Reading
from promptlint.advice.files import is_divisible, is_main
from promptlint.agents import AGENTS
from promptlint.extract.address import Target, target_at
from promptlint.extract.markdown.cut import without_frontmatter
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
            if (
                _applies_as_widely(other, target)
                and self.lines(other) == self.lines(target)
                and self._stands_in(other, target)
            ):
                return other
        return None

    def find_duplicates(self, min_tokens: int, is_wanted: Callable[[Target], bool]) -> Iterator[Target]:
        """The copies that can go. Of two with the same readers, it is the one that loads later."""
        order = {path: index for index, path in enumerate(self.texts)}
        taken: list[Target] = []
        for target in sorted(self.targets, key=lambda target: -order[target.path]):
            original = self.original_of(target)
            if not original or any(other.overlaps(one) for other in taken for one in (target, original)):
                continue
            reading = next(iter(self.readers.always_loading(target.path).values()))
            if reading.tokens(target.line, target.end_line) >= min_tokens and is_wanted(target):
                taken += [target, original]
                yield target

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


def _applies_as_widely(original: Target, copy: Target) -> bool:
    """The same words under "Web" and under "API" are two rules. At the top of a main file, they apply to everything."""
    above = [target.place.trail[:-1] if target.place else () for target in (original, copy)]
    is_general = is_main(original.path) and not original.above
    return is_general or (above[0] == above[1] and (bool(above[0]) or original.is_whole))


def _size(lines: set[str]) -> int:
    return sum(map(len, lines))


def _is_agents_own(reading: Reading) -> bool:
    agent, holder = AGENTS[reading.context.name], (*reading.piece.via, reading.piece.path)[0]
    return posixpath.basename(holder) in agent.files or any(f"/{name}/" in f"/{holder}" for name in agent.folders)
