"""Counts what a stretch of Markdown is made of."""

import re
from typing import NamedTuple

from promptlint.advice.vocabulary import Words
from promptlint.text.markdown import events

LONGEST_POINTER = 600  # characters; the rest of a longer line is a paragraph that happens to name a document
_DRAWING = r"[│├└┌┐┘┬┴┼║╔╚]|^[ \t|]*[|`+\\]-- |^[ \t]*[\w.@-]+/(?:\s|$)| -->|->>"
_ENTRY = r"[ \t]*(?:(?:[-*+]|\d+\.)[ \t]+)?\**`[^`]+`[^`]{0,60}?(?::|：| [-–—→] )|[ \t]*\|"
_POINTER = r"(?i)\.mdc?\b|\bskills?\b|(?<![\w/])\$[a-z]+-[a-z]|^\| `/[a-z]+(?:[-:][a-z]+)*` \|"
_EVERYDAY_COMMAND = (
    r"(?m)(?:^[ \t$]{0,8}|`|\b(?:run|exec|-m) )(?:(?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet"
    r"|(?:\./)?mvnw?|(?:\./)?gradlew?|mix|swift|flutter|rake|composer)"
    r" (?:run )?(?:test|lint|build|check|fmt|format|typecheck|clippy|vet)"
    r"|pytest|ruff (?:check|format)|rspec|phpunit)\b"
)
_SENTENCE_END = r"[.!?。:：](?:\s|$)|\n"


class Signals(NamedTuple):
    """Sizes are in characters. They add up, so that a section's are those of its own text and its subsections."""

    size: int
    drawn: int  # code blocks that draw a tree or a diagram
    entries: int  # table rows, and lines that define a name
    pointers: int  # lines that point to a document, a skill or a slash command
    directives: int  # how many obligations, prohibitions and imperatives
    commands: int  # how many build, test and lint commands
    constant: int  # how many phrases such as "at every session start"

    @property
    def density(self) -> float:
        """Directives per 1,000 characters."""
        return 1000 * self.directives / max(self.size, 1)

    def plus(self, other: "Signals") -> "Signals":
        return Signals(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


def split_code(text: str) -> tuple[str, list[str]]:
    """The prose, and the code blocks."""
    prose, blocks, covered = [], [], 0
    for event in events(text):
        if event.type == "Start" and event.tag == "CodeBlock":
            prose.append(text[covered : event.start])
            blocks.append(text[event.start : event.end])
            covered = event.end
    return "".join([*prose, text[covered:]]), blocks


def signals_of(text: str) -> Signals:
    prose, blocks = split_code(text)
    lines = [" ".join(line.split()) for line in prose.splitlines()]
    words = Words(prose)
    imperatives = sum(Words(sentence[:24]).opens_with("orders") for sentence in re.split(_SENTENCE_END, prose))
    return Signals(
        size=sum(map(len, lines + blocks)),
        drawn=sum(len(block) for block in blocks if _is_drawing(block)),
        entries=sum(len(line) for line in lines if re.match(_ENTRY, line)),
        pointers=sum(min(len(line), LONGEST_POINTER) for line in lines if re.search(_POINTER, line)),
        directives=words.count("forbids") + words.count("demands") + imperatives,
        commands=len(re.findall(_EVERYDAY_COMMAND, text)),
        constant=words.count("constant"),
    )


def _is_drawing(block: str) -> bool:
    lines = block.splitlines()
    return 3 * sum(bool(re.search(_DRAWING, line[:200])) for line in lines) >= max(len(lines), 9)
