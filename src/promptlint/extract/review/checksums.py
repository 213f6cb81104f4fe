"""Tells whether a section still has the text that a plan was made for."""

from typing import NamedTuple

from promptlint.cache import digest
from promptlint.extract.address import named
from promptlint.text.markdown import split_lines
from promptlint.tree import Tree

CHECKSUM_LENGTH = 12


class Located(NamedTuple):
    path: str
    line: int
    end_line: int
    checksum: str


def locate_section(tree: Tree, address: str) -> Located:
    """Find the lines that an address names. Raises PromptlintError if it names none."""
    target = named(tree, address)
    text = tree.text(target.path)
    line, end_line = target.line, target.end_line
    return Located(target.path, line, end_line, compute_checksum("\n".join(split_lines(text)[line - 1 : end_line])))


def compute_checksum(text: str) -> str:
    """The same whatever BOM and line ends an editor or git has given the text."""
    return digest(text.removeprefix("\ufeff").replace("\r", "").strip())[:CHECKSUM_LENGTH]
