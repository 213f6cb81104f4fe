"""The places where text can go. Each is a module that is a `Destination`."""

from collections.abc import Sequence

from promptlint.advice.files import is_skill
from promptlint.extract.bundle import Bundle
from promptlint.extract.destinations import (
    beside_skill,
    nested_file,
    other_copy,
    plain_file,
    same_rule,
    scoped_rule,
    skill,
    unimported_file,
)
from promptlint.extract.destinations.base import Destination


def destinations_for(bundle: Bundle) -> Sequence[Destination]:
    """The best first."""
    if is_skill(bundle.first.path):
        return [beside_skill]
    if bundle.first.is_import:
        return [unimported_file]
    if bundle.original:
        return [other_copy]
    if bundle.move.to == "skill":
        return [same_rule, skill, plain_file]
    if bundle.is_explicit:
        return [same_rule, scoped_rule, nested_file, plain_file]
    return [same_rule, scoped_rule, nested_file, skill, plain_file]
