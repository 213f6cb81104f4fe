"""What a file's name says about it."""

import posixpath
import re

from promptlint.model import Piece
from promptlint.tree import is_vendored_or_fixture


def is_main(path: str) -> bool:
    """Whether it is the file that an agent takes its instructions from, as opposed to a rule or an import."""
    pattern = r"(?i)(?:claude|agents?|gemini|context|copilot-instructions)(?:\.\w+)?\.md|\.\w+rules"
    return bool(re.fullmatch(pattern, posixpath.basename(path)))


def is_skill(path: str) -> bool:
    return posixpath.basename(path) == "SKILL.md"


def is_prose(path: str) -> bool:
    return bool(re.search(r"(?i)\.(?:mdc?|mdx|markdown|txt|rst|adoc)$", path)) or is_main(path)


def is_shipped(piece: Piece) -> bool:
    """Whether it is a rule or a main file only by a link, and really a template or a resource of the product."""
    is_linked = piece.kind == "rule" or (piece.kind == "instructions" and not is_main(piece.path))
    return is_linked and bool(re.match(r"(?:[^./][^/]*/)*(?:src|templates?|assets|resources)/(?!.*/\.|\.)", piece.path))


def is_divisible(path: str) -> bool:
    """Whether sections may be taken out of it: not of data, source code, a skill, or a document for people."""
    name = posixpath.basename(path)
    is_markdown = re.search(r"(?i)\.(?:mdc?|markdown)$", name) or is_main(path)
    has_other_readers = re.match(r"(?:(?i:readme)|CONTRIBUTING|CHANGELOG|SECURITY|CODE_OF_CONDUCT|SKILL)\.", name)
    return bool(is_markdown) and not has_other_readers and not is_vendored_or_fixture(path)
