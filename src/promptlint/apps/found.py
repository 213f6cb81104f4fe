"""What is found in a file, as plain data for the cache."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from promptlint.model import Piece, Tool

if TYPE_CHECKING:
    from promptlint.apps.text import Place

# What the user says that a file holds. "named": anything that we recognise, or else a system prompt.
Claim = Literal["", "named", "prompts", "tools"]


class Part(NamedTuple):
    """A piece-to-be."""

    key: str  # where it is written: the same however it is reached
    name: str
    path: str
    line: int
    end_line: int
    body: str  # of a tool, its description
    partial: bool
    lines: Sequence[int] = ()
    schema: Mapping[str, Any] | None = None  # a tool has one
    deferred: bool = False

    def piece(self) -> Piece:
        place = self.name, self.path, self.line, self.end_line
        if self.schema is None:
            lines, partial = self.lines, self.partial
            return Piece("system_prompt", *place, "always", "system_prompt", self.body, lines=lines, partial=partial)
        return Piece(
            "tool",
            *place,
            "on-demand" if self.deferred else "always",
            "tools",
            "",
            when="when the model searches for it" if self.deferred else "",
            partial=self.partial,
            tool=Tool(self.name, self.body, self.schema),
        )


class Group(NamedTuple):
    """Parts that are sent together. Groups with the same key are one, such as an agent and the tools added to it."""

    # A "prompt" or "tools" stands alone unless a request uses it; "served" tools belong to an untraced server.
    kind: Literal["request", "server", "prompt", "tools", "served"]
    key: str
    path: str
    label: str
    parts: Sequence[Part]
    model: str = ""
    max_output_tokens: int | None = None
    uncounted: Sequence[str] = ()
    incomplete: bool = False  # one of its files could not be read in full


def tool_part(
    place: "Place", name: str, text: str, schema: Mapping[str, Any], *, partial: bool, deferred: bool = False
) -> Part:
    return Part(place.key, name, place.path, place.line, place.end_line, text, partial, (), schema, deferred)


def as_rows(groups: Iterable[Group]) -> list[Any]:
    return [group._asdict() | {"parts": [list(part) for part in group.parts]} for group in groups]


def from_rows(rows: Iterable[Any]) -> list[Group]:
    return [Group(**row | {"parts": [Part(*part) for part in row["parts"]]}) for row in rows]
