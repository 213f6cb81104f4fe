"""Splits text where a family's tokenizer does not merge, so that the costs of the pieces add up to that of the text.

Characters are classed by explicit ranges, because Unicode's own classes change with the version of Python.
"""

import re

_CONTRACTION = "(?:'[a-z]{1,2}+(?![a-z]))?"
_PUNCTUATION = (
    r"\0-\x08\x0e-\x1f!-/:-@\[-`{-\xbf"
    r"\u200b-\u206f\u2190-\u21ff\u2500-\u27bf\u3001-\u301f\ufe0f\uff01-\uff20\ufffd\U0001f000-\U0001faff"
)
ALPHABETS = r"A-Za-z\xc0-\u1fff"  # Claude adds word boundaries in these scripts, but not in Han or Hangul


def _build_openai_pattern(word: str, after_punctuation: str) -> str:
    words = rf"[ \t{_PUNCTUATION}]?+{word}{_CONTRACTION}"
    punctuation = rf" ?[{_PUNCTUATION}]++{after_punctuation}"
    spaces = r"\s*[\r\n]|\s+(?!\S)|\s"
    return f"{words}|0|{punctuation}|{spaces}"


# The encodings' own patterns (see exact.py), in the terms of `re`. In o200k a capital starts a new word.
_OPENAI = {
    "o200k": _build_openai_pattern(rf"(?:[A-Z]++|(?![\s0{_PUNCTUATION}]|\Z))[^\sA-Z0{_PUNCTUATION}]*+", r"[\r\n/]*+"),
    "cl100k": _build_openai_pattern(rf"[^\s0{_PUNCTUATION}]++", r"[\r\n]*+"),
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
