"""The data that flows from the loaders to the formats. Paths are POSIX and relative to the root; lines count from 1."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from promptlint.compare.changes import Comparison
    from promptlint.registry import Rule

Load = Literal["always", "conditional", "on-demand"]
Advice = Literal["move", "keep", "review"]
Severity = Literal["error", "warning"]
Status = Literal["new", "worse", "unchanged", "fixed"]
Kind = Literal[
    "instructions",  # CLAUDE.md and its kin
    "import",
    "rule",
    "listing",  # what an agent shows of a skill, command, subagent, scoped rule or deferred tool before it loads it
    "skill",  # the body of a skill
    "command",
    "subagent",
    "system_prompt",
    "tool",
]

COMPONENTS = {
    "system_prompt": "System prompt",
    "instructions": "Request instructions",
    "tools": "Tool definitions",
    "skills": "Skills",
    "history_user": "Conversation history (user)",
    "history_assistant": "Conversation history (assistant)",
    "history_tool": "Conversation history (tool)",
    "history_other": "Conversation history (other)",
    "media": "Media and attachments",
}


class ContextComponent(NamedTuple):
    """One of the nine parts of a request."""

    key: str
    label: str
    tokens: int


def components(tokens: Mapping[str, int]) -> tuple[ContextComponent, ...]:
    """All nine components, in order, zero or not."""
    return tuple(ContextComponent(key, label, tokens.get(key, 0)) for key, label in COMPONENTS.items())


class Tool(NamedTuple):
    """A tool definition, in no provider's format."""

    name: str
    description: str
    parameters: Mapping[str, Any]  # JSON Schema


class Edit(NamedTuple):
    """Replace the first `old` on a line of a file with `new`. A newline in `new` takes the file's own form."""

    path: str
    line: int
    old: str
    new: str


class Section(NamedTuple):
    """A heading or an XML-style block with everything below it. Text outside any of them has level 0."""

    heading: str
    level: int
    line: int
    end_line: int
    tokens: int  # with subsections
    advice: Advice
    reason: str  # why that advice, as a clause: "it is reference material"
    trail: tuple[str, ...]  # the headings from the top down to this one
    parent: int | None  # index among the piece's sections
    start: int  # offsets in the piece's body
    end: int


class Meter(Protocol):
    """Measures pieces with one tokenizer."""

    def count(self, text: str) -> int: ...
    def sections(self, piece: Piece) -> tuple[Section, ...]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """One stretch of text that a context can load. It is counted when a figure is first asked for."""

    kind: Kind
    name: str
    path: str  # the real path
    line: int
    end_line: int
    load: Load
    component: str  # a key of COMPONENTS
    body: str  # the repository's text, as sent
    prefix: str = ""  # the wrapper that is sent around it
    suffix: str = ""
    lines: Sequence[int] = ()  # the file's line for each line of the body, unless they simply count up from `line`
    via: tuple[str, ...] = ()  # the files that import it, outermost first
    inline_at: int | None = None  # where in the importer's body it is spliced, for agents that import in place
    when: str = ""  # what triggers it, unless it always loads: "when src/** is read"
    touched: bool = False  # conditional, and triggered by a file that the run was told the agent has read
    local: bool = False  # git ignores the file
    partial: bool = False  # part of the text is known only at run time, so the figures are lower bounds
    tool: Tool | None = None  # with an empty body, measuring renders it as the provider bills it
    hidden_tokens: int = 0  # billed with no known text, such as a tool preamble; negative for what it displaces
    meter: Meter | None = None

    def __repr__(self) -> str:
        return f"<Piece {self.kind} {self.path}:{self.line} {self.load}>"

    @property
    def text(self) -> str:
        return self.prefix + self.body + self.suffix

    @cached_property
    def body_tokens(self) -> int:
        return self._meter.count(self.body)

    @cached_property
    def tokens(self) -> int:
        """The body and its wrapper."""
        return max(0, self.body_tokens + self._meter.count(self.prefix + self.suffix) + self.hidden_tokens)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        """Flat and in file order. Those with no parent sum to `body_tokens`."""
        return self._meter.sections(self)

    def line_of(self, body_line: int) -> int:
        """The file's line for a line of the body, which counts from 0."""
        if self.lines:
            return self.lines[min(body_line, len(self.lines) - 1)]
        return min(self.line + body_line, self.end_line)

    @property
    def _meter(self) -> Meter:
        if self.meter is None:
            raise ValueError(f"{self!r} has not been measured")
        return self.meter


class Trap(NamedTuple):
    """A place where an agent loads more, less or other text than its author would expect. Rules report these."""

    kind: str
    path: str
    line: int
    cause: str
    remedy: str = ""
    subject: str = ""  # tells traps of one kind in one file apart, and stays the same when lines move
    text: str = ""  # what is lost or paid for, to be counted
    edits: tuple[Edit, ...] = ()  # a mechanical repair


class Skipped(NamedTuple):
    """A file that may hold a prompt or a tool, but could not be counted in full."""

    path: str
    reason: str  # it follows the path: "is not valid YAML"
    in_part: bool = False  # some of it was counted

    @property
    def note(self) -> str:
        return f"{self.path} {self.reason}: {'the rest of it is' if self.in_part else 'it is'} not counted"


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """What one request starts with: a coding agent started in a folder, or an app's system prompt and tools."""

    name: str
    kind: Literal["agent", "app"]
    model: str  # empty when an app does not name one
    pieces: tuple[Piece, ...]  # in the order sent
    traps: tuple[Trap, ...] = ()
    uncounted: tuple[str, ...] = ()  # what loads but cannot be measured from files: "MCP server github (.mcp.json)"
    fixed_tokens: int | None = None  # the agent's own prompt and tools, which are no part of the total
    basis: str = ""  # what our model of the agent rests on: "recorded from Claude Code 2.1.358"
    max_output_tokens: int | None = None
    incomplete: bool = False  # a file that belongs in it could not be read
    # Measuring sets the rest.
    budget: int | None = None
    budget_is_default: bool = True
    context_window: int | None = None
    tokenizer_family: str = ""
    meter: Meter | None = None
    base_tokens: int | None = None

    def __repr__(self) -> str:
        return f"<Context {self.kind} {self.name}>"

    @cached_property
    def always(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if piece.load == "always")

    @cached_property
    def total_tokens(self) -> int:
        return sum(piece.tokens for piece in self.always)

    @property
    def components(self) -> tuple[ContextComponent, ...]:
        tokens = dict.fromkeys(COMPONENTS, 0)
        for piece in self.always:
            tokens[piece.component] += piece.tokens
        return components(tokens)

    @property
    def remaining_tokens(self) -> int | None:
        return None if self.context_window is None else self.context_window - self.total_tokens

    @property
    def excess(self) -> int:
        """Tokens over budget; 0 within it."""
        return 0 if self.budget is None else max(0, self.total_tokens - self.budget)

    @property
    def partial(self) -> bool:
        """Whether the total is a lower bound."""
        return self.incomplete or any(piece.partial for piece in self.always)

    def count(self, text: str) -> int:
        """Tokens of any text, by this context's tokenizer."""
        if self.meter is None:
            raise ValueError(f"{self!r} has not been measured")
        return self.meter.count(text)


@dataclass(frozen=True)
class Finding:
    """One cause. Findings of a rule with the same path and subject merge into one that names every context."""

    path: str
    line: int
    message: str
    help: str = ""  # a second line, where there is one, is a command to run
    end_line: int = 0  # 0: the same as `line`
    tokens: int | None = None
    contexts: tuple[str, ...] = ()
    subject: str = ""  # what in the file it is about; stays the same when lines move or figures change
    edits: tuple[Edit, ...] = ()  # what `check --fix` does
    severity: Severity | None = None  # a rule sets it only to depart from its own default
    # The engine sets the rest.
    rule: str = ""
    fingerprint: str = ""
    tokens_by_context: tuple[tuple[str, int], ...] = ()  # `tokens` is the largest of these
    status: Status | None = None  # only against a base

    @property
    def counts(self) -> bool:
        """Whether it bears on the verdict. Against a base, only new and worse findings do."""
        return self.status in (None, "new", "worse")


@dataclass(frozen=True, eq=False)
class Report:
    """The result of a run."""

    tokenizer: str
    contexts: tuple[Context, ...]
    findings: tuple[Finding, ...] = ()  # worst first
    other_skills: tuple[Piece, ...] = field(default=(), repr=False)  # in the repository, but loaded by no context
    notes: tuple[str, ...] = ()  # what a reader needs to trust the figures: a skipped file, a stand-in tokenizer
    comparison: Comparison | None = None
    rules: tuple[Rule, ...] = field(default=(), repr=False)  # those that ran
    skipped: tuple[Skipped, ...] = ()  # each has a note too

    def fails(self, fail_on: str = "error") -> bool:
        """Whether a finding that counts is at or above `fail_on`."""
        levels = {"error": ("error",), "warning": ("error", "warning"), "never": ()}[fail_on]
        return any(found.severity in levels and found.counts for found in self.findings)
