"""Finds the steps of numbered guides."""

import re
from collections.abc import Sequence
from itertools import pairwise

_STEP_WORD = (
    r"(?:step|phase|stage|part|paso|passo|étape|etapa|fase|schritt|stap|krok|шаг|этап|步骤|步驟|第|ステップ|手順)"
)
_NUMBERED = rf"(?i)\W*({_STEP_WORD}\s*)?(?:\d+\.)*(\d{{1,3}})(?!\d)"


def steps_among(headings: Sequence[str], *, may_be_chapters: bool) -> list[int]:
    """Which of some sibling headings are steps. Where they `may_be_chapters`, a bare number does not make one."""
    matches = ((index, re.match(_NUMBERED, heading)) for index, heading in enumerate(headings))
    numbered = [(index, int(match[2])) for index, match in matches if match and (match[1] or not may_be_chapters)]
    follow = any(second == first + 1 for (_, first), (_, second) in pairwise(numbered))
    return [index for index, _ in numbered] if follow else []
