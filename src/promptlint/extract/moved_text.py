"""The text of a bundle as its new file holds it."""

import re
from collections.abc import Iterator

from promptlint.extract.bundle import Bundle
from promptlint.extract.markdown.cut import ended
from promptlint.extract.markdown.links import Anchors, missing_definitions, relinker, rewrite
from promptlint.extract.section import SectionToMove


def moved_text(bundle: Bundle, file: str, header: str, anchors: Anchors | None = None) -> str:
    """Byte for byte, but for links and the definitions that they need."""
    parts = [rewrite(text, relinker(section.tree, section.path, file, anchors)) for section, text in passages(bundle)]
    return header.replace("\n", bundle.first.cut.newline) + "".join(parts)


def passages(bundle: Bundle) -> Iterator[tuple[SectionToMove, str]]:
    """The text of each section, with its old links."""
    for section in bundle.sections:
        cut = section.cut
        text = ended(cut.section, cut.newline)
        text += missing_definitions(text, cut.text).replace("\n", cut.newline)
        yield section, text if section is bundle.sections[-1] else text + cut.newline


def holds_already(bundle: Bundle, file: str, header: str) -> bool:
    """Links to anchors are not compared, since they depend on where other sections go."""
    tree = bundle.first.tree
    if not tree.is_file(file) or tree.is_link(file):
        return False
    return _without_anchor_links(tree.text(file)) == _without_anchor_links(moved_text(bundle, file, header))


def _without_anchor_links(text: str) -> str:
    return rewrite(text, lambda destination: re.sub(".*#.*", "#", destination))
