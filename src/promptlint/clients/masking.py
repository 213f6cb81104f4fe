"""Masks credentials that were passed to an MCP server wherever the server repeats them in its answers."""

import html
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.entities import codepoint2name
from typing import Any
from urllib.parse import unquote

MASK = "***"
LONG_VALUE = 8  # shorter values, such as "1" or "debug", occur in text by chance

_CREDENTIAL_NAME = re.compile(r"key|token|secret|pass|pw|pin\b|auth|cookie|cred|session|sig", re.IGNORECASE)
_SWITCH = re.compile(r"true|false|yes|no|on|off|none|null|\d?", re.IGNORECASE)
_URL_USER = re.compile(r"://([^/:@\s]*)(?::(\S*))?@")
_PAIR = re.compile(r"""(?<![\w-])([\w-]++)["']?\s*[=:]\s*(?=(?:"([^"]*)"|'([^']*)'|([^\s;,&]+)))""")
_SCHEME_AND_TOKEN = re.compile(r"(?:bearer|basic|token|apikey) +(\S+)", re.IGNORECASE)
# Keys that carry meaning, and that a setting such as SSL_MODE=required must not erase.
_FIELDS = {"server", "instructions", "tools", "name", "version", "description", "inputSchema", "anthropic/alwaysLoad"}
_FIELDS |= {"type", "properties", "required", "default"}


class Masker:
    """Replaces secrets with `***`.

    `given` holds environment variables or headers as (name, value). In `arguments`, only credentials are masked.
    """

    def __init__(self, given: Iterable[tuple[str, str]], arguments: Iterable[str]) -> None:
        secrets: set[str] = set()
        for name, value in given:
            secrets.update(_find_secrets(name, value))
        for argument in arguments:
            secrets.update(_find_credentials(argument))
        secrets.update([unquote(secret) for secret in secrets])
        for secret in list(secrets):
            secrets.update(_list_base64_forms(secret))
        patterns = [_build_pattern(secret) for secret in sorted(secrets, key=len, reverse=True) if secret.strip()]
        self._patterns = [re.compile(pattern, re.IGNORECASE) for pattern in patterns]
        self.count = 0  # of the places masked so far

    def mask_text(self, text: str) -> str:
        for pattern in self._patterns:
            text, places = pattern.subn(MASK, text)
            self.count += places
        return text

    def mask_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.mask_text(value)
        if isinstance(value, list):
            return [self.mask_json(item) for item in value]
        if isinstance(value, dict):
            return self._mask_object(value)
        if type(value) in (int, float) and MASK in self.mask_text(str(value)):
            return MASK
        return value

    def _mask_object(self, fields: dict[str, Any]) -> dict[str, Any]:
        masked: dict[str, Any] = {}
        for key, value in fields.items():
            name = key if key in _FIELDS else self.mask_text(key)
            while name in masked:  # two masked keys must stay two
                name += "*"
            masked[name] = self.mask_json(value)
        return masked


def _find_secrets(name: str, value: str) -> Iterator[str]:
    """Yield the value, unless it is a harmless short word, and the parts of it that a server may repeat alone."""
    value = value.strip()
    is_word_or_number = value.isalpha() or value.isdigit() or len(value) < 4
    if len(value) >= LONG_VALUE or not is_word_or_number or _is_credential(name, value):
        yield value
    yield from (word for word in value.split() if len(word) >= LONG_VALUE)
    for part in re.findall(r"[\w.+~%-]+", value):
        looks_generated = len(part) >= 2 * LONG_VALUE or any(char.isdigit() for char in part)
        if len(part) >= LONG_VALUE and looks_generated:
            yield part
    yield from _find_credentials(value)


def _is_credential(name: str, value: str) -> bool:
    return bool(_CREDENTIAL_NAME.search(name)) and not _SWITCH.fullmatch(value)


def _find_credentials(text: str) -> Iterator[str]:
    """Yield the credentials in a URL, a connection string, a cookie, JSON or an Authorization header."""
    for user, password in _URL_USER.findall(text):
        yield password or user
    for name, *spellings in _PAIR.findall(text):
        value = "".join(spellings)
        if _is_credential(name, value) and not _SCHEME_AND_TOKEN.match(f"{value} token"):
            yield value
    for token in _SCHEME_AND_TOKEN.findall(text):
        yield token
        with suppress(ValueError):  # only Basic's is "user:password" in base64
            user, _, password = b64decode(token, validate=True).decode().partition(":")
            yield password or user


def _list_base64_forms(secret: str) -> Iterator[str]:
    """Yield the ways that a secret can appear inside a longer base64 text.

    It can start at three alignments. The characters at each end also depend on its neighbours, so they are left out.
    """
    raw = secret.encode(errors="replace")
    if len(raw) >= LONG_VALUE:
        for offset, start in enumerate((0, 2, 3)):
            encoded = b64encode(bytes(offset) + raw).decode()[start : (offset + len(raw)) * 4 // 3]
            yield encoded
            yield encoded.replace("+", "-").replace("/", "_")


def _build_pattern(secret: str) -> str:
    pattern = "".join(map(_build_char_pattern, secret))
    if len(secret) >= LONG_VALUE:
        return pattern
    # A short one counts only as a whole word, which may follow an escape such as %3A or \n.
    return rf"(?:(?<![a-z0-9])|(?<=%[0-9a-f]{{2}})|(?<=\\[nrt])){pattern}(?![a-z0-9])"


def _build_char_pattern(char: str) -> str:
    """Build a pattern that matches a character as it is, and in each way that URLs, JSON and HTML escape it."""
    if char.isascii() and char.isalnum():
        return char
    code = ord(char)
    in_json = json.dumps(char)[1:-1]
    literals = [in_json, json.dumps(in_json)[1:-1], f"\\u{code:04x}", f"\\{char}", html.escape(char), f"&#{code};"]
    if code in codepoint2name:
        literals.append(f"&{codepoint2name[code]};")
    if char == " ":
        literals.append("+")
    in_url = "".join(f"%(?:25)?{byte:02x}" for byte in char.encode(errors="replace"))
    escaped = [re.escape(literal) for literal in sorted({char, *literals}, key=len, reverse=True)]
    return f"(?:{'|'.join([in_url, *escaped])})"
