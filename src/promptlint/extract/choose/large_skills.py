"""Suggests moves for the skills that are over the limit."""

from collections.abc import Iterable, Iterator

from promptlint.advice.files import is_skill
from promptlint.advice.skill_parts import choose_skill_parts
from promptlint.extract.address import target_at
from promptlint.extract.choose.suggestion import Suggestion
from promptlint.extract.moves import Move
from promptlint.extract.readers import Readers
from promptlint.text.address import find_section_at

RULE = "oversized-skill"


def split_large_skills(readers: Readers, paths: Iterable[str]) -> Iterator[Suggestion]:
    """Of each of these files that is a skill over the limit, the sections that most uses do without."""
    for path in filter(is_skill, paths):
        text = readers.tree.text(path)
        # As in `check`, a skill that no agent loads is counted as Claude would.
        claude = next(context for context in readers.contexts if context.name == "claude")
        contexts = [reading.context for reading in readers.of(path)] or [claude]
        count = max(contexts, key=lambda context: context.count(text)).count
        tokens = max((reading.piece.body_tokens for reading in readers.of(path)), default=count(text))
        limit = readers.project.rules.known[RULE].options["max-tokens"]
        for section in choose_skill_parts(readers.scope, path, tokens, limit, count) if tokens > limit else ():
            target = target_at(path, text, find_section_at(text, section.line))
            yield Suggestion(Move(target.address), target, section)
