"""Tells why text that reads as occasional should still move only if a person chooses it."""

import posixpath
import re

from promptlint.advice.passages.blocks import blocks_of
from promptlint.advice.passages.prohibitions import is_emphatic, staying
from promptlint.agents.paths import is_in_agent_folder
from promptlint.extract.address import Target
from promptlint.extract.readers import Readers

_STANDING_DUTY = (
    r"(?i)(?:^|[.:*] )\W*(?:all|every|each) (?:commit|pull request|pr|branch|change)(?:e?s)?(?: messages?)? must\b"
    r"|\b(?:is|are) mandatory (?:by default|for (?:all|every) (?:task|change|commit))"
)
_NAMES_THAT_DUTY = r"(?i)\b(?:git|commit\w*|pull requests?|prs?|branch\w*|contributing)\b"
_DELEGATES = r"(?i)\bwhen to delegate\b|\buse (?:sub-?)?agents (?:instead|proactively)\b"
_DECISIONS = r"(?im)\A\W*(?:key |core )?(?:design|architectur\w+) (?:decisions|principles)\b"
_FOR_PEOPLE = r"(?:ARCHITECTURE|DESIGN|DEVELOPMENT|DEVELOPING|HACKING)\.md"
_LOADS_BY_ITSELF = r"(?i)\b(?:auto(?:matically)?|always)[- ]loaded\b|\bloaded automatically\b"


def find_doubt(readers: Readers, target: Target, text: str, *, has_globs: bool) -> str:
    """Empty if there is none. `text` is that of the target, with its heading."""
    name = posixpath.basename(target.path)
    if not target.is_whole and re.fullmatch(_FOR_PEOPLE, name) and not is_in_agent_folder(target.path):
        return f"people read {name} too, and would miss it there"
    if re.search(_DELEGATES, text):
        return "it says when to delegate, which the agent must know before any task"
    if _holds_a_standing_duty(text) and not re.search(_NAMES_THAT_DUTY, target.heading or name):
        return "it holds a duty for every commit or change, which its heading does not announce"
    if not has_globs and re.match(_DECISIONS, text) and staying(text):
        return "its firm rules hold for the whole project, so no task would call for it"
    if target.is_whole and not has_globs and (other := _find_claim_that_it_loads(readers, target.path)):
        return f"{other} counts on it being always loaded"
    return ""


def _holds_a_standing_duty(text: str) -> bool:
    """An emphatic one is no reason for doubt, since it stays beside the pointer."""
    return any(re.search(_STANDING_DUTY, block.words) and not is_emphatic(block.words) for block in blocks_of(text))


def _find_claim_that_it_loads(readers: Readers, path: str) -> str:
    """The file with a line such as "See status.md (auto-loaded)"."""
    name = posixpath.basename(path)
    for piece in (reading.piece for reading in readers.all):
        lines = piece.body.splitlines() if piece.path != path and name in piece.body else []
        if any(name in line and re.search(_LOADS_BY_ITSELF, line) for line in lines):
            return piece.path
    return ""
