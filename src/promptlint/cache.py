"""Keeps results between runs, in one private file per repository in the user's cache folder.

Keys are hashes of the inputs and values are JSON. The file outlives the repository's files, so it must never hold a
setting or a secret: what is parsed from agents' files stays in memory.
"""

import json
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, partial, wraps
from hashlib import sha1
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from promptlint import __version__

P = ParamSpec("P")
T = TypeVar("T")

MAX_FILE_BYTES = 32 * 2**20
MAX_FOLDER_BYTES = 256 * 2**20
SPARE_ENTRIES = 2000  # kept beyond those that the last run used, for other branches and options


class _Store:
    def __init__(self, saved: dict[str, Any]) -> None:
        self.saved = saved
        self.used: dict[str, Any] = {}
        self.in_memory: dict[str, Any] = {}
        self.changed = False


_store: ContextVar[_Store | None] = ContextVar("store", default=None)


def remember(key: str, compute: Callable[[], T], *, is_private: Callable[[T], bool] | None = None) -> T:
    """The value stored under `key`, which must name the job and all its inputs; computed if there is none.

    The value must come back from JSON unchanged (lists, not tuples), and callers must not change it.
    A value that `is_private` is kept for this run only.
    """
    store = _store.get()
    if store is None:
        return compute()
    value: T
    if key in store.in_memory:
        value = store.in_memory[key]
    elif key in store.saved:
        value = store.in_memory[key] = store.used[key] = store.saved[key]
    else:
        value = store.in_memory[key] = compute()
        if not (is_private and is_private(value)):
            store.used[key] = value
            store.changed = True
    return value


def digest(*parts: object) -> str:
    """A short key for strings and for values whose `repr` says all about them."""
    hashed = sha1(usedforsecurity=False)
    for part in parts:
        data = (part if isinstance(part, str) else repr(part)).encode(errors="surrogatepass")
        hashed.update(b"%d:" % len(data))
        hashed.update(data)
    return hashed.hexdigest()[:24]


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function by its arguments, for this run only."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        return remember(digest(name, *args, kwargs), lambda: function(*args, **kwargs), is_private=lambda _: True)

    return wrapper


@contextmanager
def opened(root: str, *, persist: bool = True) -> Iterator[None]:
    """Share results within the block and, with `persist`, with other runs on `root`. Blocks may nest."""
    if _store.get() is not None:
        yield
        return
    path = os.path.join(_folder(), f"{__version__}-{digest(root, sys.prefix)}.json")
    if persist:
        with suppress(OSError):
            _delete_other_versions(_folder())
    store = _Store(_load(path) if persist else {})
    token = _store.set(store)
    try:
        yield
    finally:
        _store.reset(token)
    if persist and store.changed:
        with suppress(OSError):  # a cache that cannot be written only costs time
            _save(path, store)


def _folder() -> str:
    # platformdirs would do this, but importing it takes an eighth of a small run.
    default = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(chosen if os.path.isabs(chosen) else default, "promptlint")


def _delete_other_versions(folder: str) -> None:
    """Nothing reads them again, and those of 0.1.0 may hold credentials."""
    for name in os.listdir(folder):
        if ".json" in name and not name.startswith(f"{__version__}-"):
            with suppress(OSError):
                os.remove(os.path.join(folder, name))


@cache
def _installation() -> bytes:
    """Changes whenever our code or a rule does, or a package is installed beside it."""
    import click

    # In an editable install, the rules lie outside the package's folder.
    folders = [os.path.dirname(__file__), *import_module("promptlint.rules").__path__]
    stamps = [os.stat(os.path.dirname(click.__path__[0])).st_mtime_ns]
    for folder in folders:
        for entry in os.scandir(folder):
            if not entry.is_dir():
                stamps.append(entry.stat().st_mtime_ns)
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return digest(__version__, sys.version, stamps).encode()


def _header(body: bytes) -> bytes:
    return b"%s %d" % (_installation(), zlib.crc32(body))


def _load(path: str) -> dict[str, Any]:
    with suppress(OSError, ValueError), open(path, "rb") as file:
        header, _, body = file.read(MAX_FILE_BYTES).partition(b"\n")
        if header == _header(body):
            saved: dict[str, Any] = json.loads(body)
            return saved
    return {}


def _save(path: str, store: _Store) -> None:
    spare = [item for item in store.saved.items() if item[0] not in store.used]
    entries = store.used | dict(spare[: max(SPARE_ENTRIES, len(store.used))])
    body = json.dumps(entries, separators=(",", ":")).encode()
    if len(body) > MAX_FILE_BYTES // 2:
        body = json.dumps(store.used, separators=(",", ":")).encode()
    content = _header(body) + b"\n" + body
    if len(content) > MAX_FILE_BYTES:
        return
    folder = os.path.dirname(path)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    temporary = f"{path}.{os.urandom(6).hex()}"
    try:
        with open(temporary, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(content)
        os.replace(temporary, path)
    except OSError:
        os.remove(temporary)
        raise
    _trim(folder)


def _trim(folder: str) -> None:
    total = 0
    for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
        total += max(entry.stat().st_size, 2**18)  # the floor bounds the number of files too
        if total > MAX_FOLDER_BYTES:
            os.remove(entry.path)
