"""Works out what a shell command prints, if all that it does is print files of the repository. Nothing is run."""

import posixpath
import re
from fnmatch import fnmatchcase

from promptlint.agents.shared.loader import Loader, Source, relative
from promptlint.tree import join

Printed = list[Source | str]  # files, and the lines that `echo` puts between them

MAX_COMMAND = 2000  # characters
_QUOTED = r""""[^"]*"|'[^']*'"""
_WORD = rf"""(?:{_QUOTED}|[^\s"';&|<>()#{{}}~!])++"""
_STEP = rf"{_WORD}(?:[ \t]+{_WORD})*+"
_COMMAND = rf"{_STEP}(?:\s*+(?:&&|\|\||;)\s*+{_STEP}|[ \t]*\n\s*+{_STEP})*+;?"
_GIT_ROOT = "$(git rev-parse --show-toplevel)"


class _Unknown(Exception):
    """The output cannot be known without running the command."""


def find_printed_files(loader: Loader, command: str, folder: str, variable: str = "") -> Printed | None:
    """What a command prints when it runs in `folder`, which `variable` names. None if that is not just files."""
    try:
        printed = [part for step in _split_steps(command, folder, variable) for part in _print(loader, step, folder)]
    except _Unknown:
        return None
    return printed if any(isinstance(part, Source) for part in printed) else None


def _split_steps(command: str, folder: str, variable: str) -> list[list[str]]:
    """The words of each step that runs. A step that could fail is unknown, so none after `||` ever runs."""
    if len(command) > MAX_COMMAND or any("$" in text for text in re.findall(_QUOTED, command) if text[0] == "'"):
        raise _Unknown
    command = command.replace(_GIT_ROOT, relative("", folder) or ".").replace(" 2>/dev/null", "").strip()
    if variable:
        command = re.sub(rf"\${variable}\b|\$\{{{variable}(?::-[^}}]*)?\}}", ".", command)
    if re.search(r"[$`\\]", command) or not re.fullmatch(_COMMAND, command):
        raise _Unknown
    steps = re.findall(rf"(\|\|\s*)?({_STEP})", command)
    return [re.findall(_WORD, step) for is_fallback, step in steps if not is_fallback]


def _print(loader: Loader, step: list[str], folder: str) -> Printed:
    match [_unquote(word) for word in step]:
        case ["cat", _, *_]:
            return [loader.read(path) for word in step[1:] for path in _find_files(loader, word, folder)]
        case ["head", "-n", count, _] if re.fullmatch(r"\d{1,9}", count):
            return [_read_first_lines(loader, step[-1], folder, int(count))]
        case ["head", count, _] if re.fullmatch(r"-\d{1,9}", count):
            return [_read_first_lines(loader, step[-1], folder, int(count[1:]))]
        case ["echo", *words] if not any(re.fullmatch("-[neE]+", word) for word in words):
            return [" ".join(words) + "\n"]
        case ["test", "-f", _] | ["[", "-f", _, "]"]:
            _find_files(loader, step[2], folder)
            return []
        case ["true"] | ["cd", "."]:
            return []
    raise _Unknown


def _unquote(word: str) -> str:
    return re.sub(_QUOTED, lambda quoted: quoted[0][1:-1], word)


def _find_files(loader: Loader, word: str, folder: str) -> list[str]:
    """The files that a word names. Only its last part may have a wildcard."""
    written = _unquote(word)
    paths = [posixpath.normpath(join(folder, written))]
    if "*" in re.sub(_QUOTED, "", word):
        parent, pattern = posixpath.split(paths[0])
        names = (name for name in loader.children(parent) if fnmatchcase(name, pattern))
        paths = [join(parent, name) for name in sorted(names) if pattern[0] == "." or name[0] != "."]
    if written.startswith(("-", "/")) or not paths or not all(map(loader.is_file, paths)):
        raise _Unknown
    return paths


def _read_first_lines(loader: Loader, word: str, folder: str, count: int) -> Source:
    path, *others = _find_files(loader, word, folder)
    if others:
        raise _Unknown
    source = loader.read(path)
    return source._replace(text="".join(re.findall(r".*\n|.+", source.text)[:count]))
