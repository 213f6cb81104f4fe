"""Recognises a section that an earlier run took away with its heading, so that a repeated command is no error."""

import posixpath
import re

from promptlint.extract.destinations.skill import REFERENCE
from promptlint.extract.readers import Readers
from promptlint.text.address import matching, places
from promptlint.tree import join
from promptlint.tree.secrets import is_secret


def find_new_home(readers: Readers, address: str) -> str:
    """The rule, skill or other file that loads on demand and has the section's heading; empty if there is none."""
    tree = readers.tree
    source, _, heading = address.partition("#")
    if not heading or not tree.is_file(source):
        return ""
    pointed_to = re.findall(r"`([^`\n]+\.mdc?)`", tree.text(source))
    pointed_to += [join(posixpath.dirname(source), path) for path in pointed_to]
    pointed_to += [join(posixpath.dirname(path), REFERENCE) for path in pointed_to]
    by_path = [reading.piece.path for reading in readers.all if reading.piece.load == "conditional"]
    for path in dict.fromkeys([*by_path, *pointed_to]):
        is_on_demand = tree.is_file(path) and not readers.always_loading(path) and not is_secret(path)
        if (
            is_on_demand
            and tree.real(path) != tree.real(source)
            and matching(places(tree.excerpt(path)[0]), heading.rpartition(" > ")[2])
        ):
            return path
    return ""
