"""What loaders and rules are given."""

from collections.abc import Callable
from typing import NamedTuple

from promptlint.config import Config
from promptlint.model import Context, Piece
from promptlint.tree import Tree


class Scope(NamedTuple):
    """What a loader is asked to look at."""

    tree: Tree
    start: str = ""  # the folder where agents start, and below which app prompts are looked for
    config: Config = Config()
    model: str | None = None  # instead of each context's own
    touched: tuple[str, ...] = ()  # files that the agent has read


class Scan(NamedTuple):
    """What a rule is asked to judge. The contexts and pieces are measured."""

    scope: Scope
    contexts: tuple[Context, ...]
    other_skills: tuple[Piece, ...]  # in the repository, but loaded by no context
    started_in: Callable[[str, str], Context]  # an agent, by name, as if started in another folder
    notes: tuple[str, ...] = ()
