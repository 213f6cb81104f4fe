"""Keeps a document, or a rule on one subject, in one piece where most of it could move."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from promptlint.advice.document import Document
from promptlint.advice.files import is_main
from promptlint.advice.oversized import Oversized
from promptlint.advice.reasons import Reason
from promptlint.advice.vocabulary import kinds_in_heading
from promptlint.agents.paths import is_in_agent_folder
from promptlint.extract.wording.breadth import names_a_subject
from promptlint.model import Piece
from promptlint.tree import Tree

MOST_OF_IT = 0.5
_STANDING = (Reason.IS_BINDING, Reason.SAYS_ALWAYS)
_FOR_PEOPLE = r"(?:^|/)(?:(?:ARCHITECTURE|DESIGN|DEVELOPMENT|DEVELOPING|HACKING)\.md$|docs?/)"
_FOR_AGENTS = r"(?i)(?<![a-z])(?:claude|agents?|gemini|copilot|cursor|ai|llms?|rules|instructions|memory)(?![a-z])"


def is_for_people(piece: Piece) -> bool:
    is_for_agents = is_in_agent_folder(piece.path) or re.search(_FOR_AGENTS, piece.path)
    return piece.kind == "import" and not is_for_agents and bool(re.search(_FOR_PEOPLE, piece.path))


def _is_on_one_subject(piece: Piece, parts: Sequence[Oversized]) -> bool:
    """As `billing.md` is, and `code-style.md` is not."""
    name = re.sub("[_-]", " ", posixpath.basename(piece.path).partition(".")[0])
    is_named = names_a_subject(name) and "everyday" not in kinds_in_heading(name) and not is_main(piece.path)
    has_standing_part = any(section.reason in _STANDING for section in piece.sections)
    return piece.kind == "rule" and is_named and len(parts) > 1 and not has_standing_part


def keep_documents_whole(movable: Iterable[Oversized], tree: Tree) -> Iterator[Oversized]:
    """Where most of such a file could move, the whole of it takes the place of its sections."""
    for _, in_file in groupby(movable, key=lambda found: found.piece.path):
        parts = list(in_file)
        first, tokens = parts[0], sum(part.section.tokens for part in parts)
        is_one_text = is_for_people(first.piece) or _is_on_one_subject(first.piece, parts)
        if is_one_text and not first.is_whole and tokens > MOST_OF_IT * first.piece.body_tokens:
            document = Document(first.readings, tree)
            probability = min(part.section.probability for part in parts)
            whole = document.whole._replace(advice="move", reason=Reason.READS_AS_OCCASIONAL, probability=probability)
            yield first._replace(section=whole, is_whole=True)
        else:
            yield from parts
