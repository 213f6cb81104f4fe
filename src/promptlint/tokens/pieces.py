"""Splits text where a family's tokenizer does not merge, so that the costs of the pieces add up to that of the text.

Characters are classed by explicit ranges, because Unicode's own classes change with the version of Python.
"""

import re

_CONTRACTION = "(?:'[a-z]{1,2}+(?![a-z]))?"
_MARK = (
    r"\0-\x08\x0e-\x1f!-/:-@\[-`{-\xbf"
    r"\u200b-\u206f\u2190-\u21ff\u2500-\u27bf\u3001-\u301f\ufe0f\uff01-\uff20\ufffd\U0001f000-\U0001faff"
)
ALPHABETS = r"A-Za-z\xc0-\u1fff"  # Claude wraps words in these scripts in boundary marks; Han and Hangul stand bare


def _openai(word: str, after_marks: str) -> str:
    return rf"[ \t{_MARK}]?+{word}{_CONTRACTION}|0| ?[{_MARK}]++{after_marks}|\s*[\r\n]|\s+(?!\S)|\s"


# The encodings' own patterns (see exact.py), in the terms of `re`. In o200k a capital starts a new word.
_OPENAI = {
    "o200k": _openai(rf"(?:[A-Z]++|(?![\s0{_MARK}]|\Z))[^\sA-Z0{_MARK}]*+", r"[\r\n/]*+"),
    "cl100k": _openai(rf"[^\s0{_MARK}]++", r"[\r\n]*+"),
}
# Words, and all that lies between them. One space before a word is free.
_CLAUDE = rf"[{ALPHABETS}]++{_CONTRACTION}|(?! [{ALPHABETS}])[^{ALPHABETS}]++"


def split(text: str, family: str) -> list[str]:
    """The pieces of a text. Each group of up to three digits, which is one token in every family, is written as 0."""
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # lone surrogates become U+FFFD
    text = re.sub("[0-9][0-9]?[0-9]?", "0", text)  # `re` finds this sooner than [0-9]{1,3}
    if family in _OPENAI:
        return re.findall(_OPENAI[family], text, re.ASCII)
    return re.findall(_CLAUDE, text.replace("\r", "").replace("\0", " "))  # as Claude's tokenizers clean it
