"""What loaders and rules are given."""

from typing import TYPE_CHECKING, Any, NamedTuple

from promptlint.config import Config
from promptlint.model import Context, Piece, Skipped
from promptlint.tree import Tree

if TYPE_CHECKING:
    from promptlint.model.changes import Comparison


class Scope(NamedTuple):
    """What a loader is asked to look at."""

    tree: Tree
    start: str = ""  # the folder where agents start, and below which app prompts are looked for
    config: Config = Config()
    model: str | None = None  # instead of each context's own
    touched: tuple[str, ...] = ()  # files that the agent has read
    always_read: tuple[str, ...] = ()  # an app's files to read whatever their path or first lines say


class Suppression(NamedTuple):
    """A comment that silences one rule on a range of lines."""

    rule: str
    path: str
    line: int  # of the comment
    first: int
    last: int


class Scan(NamedTuple):
    """What a rule is asked to judge. The contexts and pieces are measured."""

    scope: Scope
    contexts: tuple[Context, ...]
    other_skills: tuple[Piece, ...]  # in the repository, but loaded by no context
    notes: tuple[str, ...] = ()
    tokenizer: str = ""
    complete: bool = True  # False when the run was limited to some agents
    comparison: "Comparison | None" = None
    request: Any = None  # the saved request that `stats` read
    unused: tuple[Suppression, ...] = ()  # known only to rules that run AFTER_OTHERS
    skipped: tuple[Skipped, ...] = ()  # each has a note too
    app_files: tuple[str, ...] = ()  # those that were searched for prompts and tools, and hold some
