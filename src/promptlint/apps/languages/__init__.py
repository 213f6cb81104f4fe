"""Translates each programming language's syntax into forms that the evaluator understands.

To add a language, write a module with a `Language` and list it here.
"""

from promptlint.apps.languages.base import Language
from promptlint.apps.languages.go import Go
from promptlint.apps.languages.javascript import JavaScript
from promptlint.apps.languages.python import Python

LANGUAGES: tuple[Language, ...] = (
    Python(),
    JavaScript(),
    Go(),
)

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
SOURCE_SUFFIXES = tuple(_BY_SUFFIX)


def language_of(path: str) -> Language | None:
    """The language that a file is written in, or None if it is not source code that we read."""
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def has_keyword_arguments(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.has_keyword_arguments


def has_runtime_types(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.has_runtime_types
