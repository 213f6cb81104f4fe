"""Decides what to move: the sections that `check` advises moving, or the ones that the user names."""

import os
import re
from typing import NamedTuple

from promptlint.advice.files import is_main, is_prose
from promptlint.advice.oversized import oversized
from promptlint.errors import PromptlintError, unknown
from promptlint.linter.registry import RuleSet
from promptlint.linter.run import is_excluded
from promptlint.linter.suppressions import Suppressions
from promptlint.model import Finding
from promptlint.scan import Scan
from promptlint.text.address import Place, find_section_at, matching, places
from promptlint.text.generated import end_before_generated
from promptlint.text.markdown import count_lines
from promptlint.text.sections import title_of
from promptlint.tree import Tree
from promptlint.tree.secrets import is_secret

RULE = "oversized-section"
# How reports show a character that cannot be seen.
_ESCAPE = r"\\(?:x(?!00)[0-9a-f]{2}|u(?!0000|d[89ab])[0-9a-f]{4}|U000[1-9a-f][0-9a-f]{4})"


class Target(NamedTuple):
    """A section, or a whole file. Its lines count back from the file's end, which moves above it leave alone."""

    path: str
    address: str  # as `--section` takes it
    heading: str
    above: str  # the heading above it, or its file's name
    lines_back: int  # to its first line
    line_count: int
    is_whole: bool

    def lines_in(self, text: str) -> tuple[int, int]:
        line = 1 if self.is_whole else count_lines(text) - self.lines_back
        return line, count_lines(text) if self.is_whole else line + self.line_count - 1


def flagged(scan: Scan, rules: RuleSet, min_tokens: int | None) -> list[Target]:
    """The sections that `check` advises moving, each file's from the top down. Those it is silent on stay."""
    rule = next((rule for rule in rules.enabled if rule.name == RULE), None)
    if rule is None and min_tokens is None:
        return []
    rule = rule or rules.known[RULE]
    limit = rule.options["max-tokens"] if min_tokens is None else min_tokens
    movable = [found for found in oversized(scan, limit) if found.section.advice == "move" and found.is_complete]
    suppressions = Suppressions(scan, set())
    targets = []
    for found in movable:
        path, line = found.piece.path, found.section.line
        finding = Finding(path, line, "", rule=RULE)
        if suppressions.apply([finding]) and not is_excluded(finding, rule, scan):
            targets.append(_target(path, found.source, None if found.is_whole else find_section_at(found.source, line)))
    return targets


def named(tree: Tree, address: str) -> Target:
    """`FILE#Heading`, or `FILE` for all of it. Both may hold a `#` of their own."""
    splits = [(address[:at], address[at + 1 :]) for at, character in enumerate(address) if character == "#"]
    for file, heading in [*splits, (address, None)]:
        if path := _file(tree, file):
            if is_secret(path):
                raise PromptlintError(f"{path} is a file of secrets: remove its import instead of pointing to it")
            text = tree.text(path)
            return _target(path, text, None if heading is None else _place(path, text, heading))
    raise PromptlintError(f"{address.partition('#')[0]}: no such file in the repository; write it as FILE#Heading")


def _file(tree: Tree, typed: str) -> str | None:
    """Reports give paths from the root, and people type them from where they are."""
    unescaped = re.sub(_ESCAPE, lambda escape: chr(int(escape[0][2:], 16)), typed)
    spellings = (path for name in (typed, unescaped) for path in (name, os.path.abspath(name)))
    candidates = (path.replace(os.sep, "/") for path in spellings)
    return next((tree.real(path) for path in candidates if tree.is_file(path)), None)


def _place(path: str, text: str, heading: str) -> Place:
    every = places(text)
    found = matching(every, heading)
    if not found:
        raise unknown("section", heading, [place.address for place in every if place.address], path)
    if len(found) > 1:
        choices = " or ".join(f"{f'{path}#{place.address}'!r} (line {place.line})" for place in found[:5])
        raise PromptlintError(f"{path} has {len(found)} sections called {heading!r}; write {choices}")
    return found[0]


def _target(path: str, text: str, place: Place | None) -> Target:
    stem = "" if is_main(path) else re.sub("[_-]", " ", path.rpartition("/")[2].lstrip(".").partition(".")[0])
    every, last = places(text) if is_prose(path) else [], count_lines(text)
    title = title_of([other.span for other in every])
    if place is None:
        headed = [other.span.heading for other in every if other.span.level and other.span.parent is None]
        return Target(path, path, headed[0] if len(headed) == 1 else "", stem, last - 1, last, is_whole=True)
    is_top = place.span.parent in (None, title)
    above = stem if is_top else place.trail[-2]
    count = end_before_generated(text, place.line, place.end_line) - place.line + 1
    return Target(path, f"{path}#{place.address}", place.span.heading, above, last - place.line, count, is_whole=False)
