"""Remembers the results of pure functions between runs, in one file per repository in the user's cache folder.

Keys are hashes of the inputs and values are JSON, so what `remember` finds is right for ever.
"""

import json
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from hashlib import sha1
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

MAX_FILE_BYTES = 32 * 2**20
MAX_FOLDER_BYTES = 256 * 2**20
SPARE_ENTRIES = 2000  # kept beyond those that the last run used, for other branches and options


class _Store:
    def __init__(self, saved: dict[str, Any]) -> None:
        self.saved = saved
        self.used: dict[str, Any] = {}
        self.changed = False


_store: ContextVar[_Store | None] = ContextVar("store", default=None)


def remember(key: str, compute: Callable[[], T]) -> T:
    """The value stored under `key`, which must name the job and all its inputs; computed if there is none.

    The value must come back from JSON unchanged (lists, not tuples), and callers must not change it.
    """
    store = _store.get()
    if store is None:
        return compute()
    if key not in store.used:
        known = key in store.saved
        store.used[key] = store.saved[key] if known else compute()
        store.changed |= not known
    value: T = store.used[key]
    return value


def recall(key: str) -> Any:
    """What `keep` last stored under a key, or None. It may be out of date, so it must carry the means to tell."""
    store = _store.get()
    return store.saved.get(key) if store else None


def keep(key: str, value: object) -> None:
    if store := _store.get():
        store.used[key], store.changed = value, True


def results() -> dict[str, Any]:
    """What this run has remembered so far."""
    store = _store.get()
    return store.used if store else {}


def is_empty() -> bool:
    store = _store.get()
    return store is not None and not store.saved and not store.used


def digest(*parts: object) -> str:
    """A short key for strings and for values whose `repr` says all about them."""
    hashed = sha1(usedforsecurity=False)
    for part in parts:
        data = (part if isinstance(part, str) else repr(part)).encode(errors="surrogatepass")
        hashed.update(b"%d:" % len(data))
        hashed.update(data)
    return hashed.hexdigest()[:24]


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a pure function by its arguments. See `digest` for those, and `remember` for its result."""
    name = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        return remember(digest(name, *args, kwargs), lambda: function(*args, **kwargs))

    return wrapper


@contextmanager
def opened(root: str, *, persist: bool = True) -> Iterator[None]:
    """Share results within the block and, with `persist`, with other runs on `root`. Blocks may nest."""
    if _store.get() is not None:
        yield
        return
    path = os.path.join(_folder(), digest(root, sys.prefix) + ".json")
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


@cache
def _installation() -> bytes:
    """Changes whenever our code does, or a package is installed beside it."""
    import click

    folders = [os.path.dirname(__file__)]
    stamps = [os.stat(os.path.dirname(click.__path__[0])).st_mtime_ns]
    for folder in folders:
        for entry in os.scandir(folder):
            if not entry.is_dir():
                stamps.append(entry.stat().st_mtime_ns)
            elif entry.name != "__pycache__":
                folders.append(entry.path)
    return digest(sys.version, stamps).encode()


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
    with open(temporary, "xb") as file:
        file.write(content)
    os.replace(temporary, path)
    _trim(folder)


def _trim(folder: str) -> None:
    total = 0
    for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
        total += max(entry.stat().st_size, 2**18)  # the floor bounds the number of files too
        if total > MAX_FOLDER_BYTES:
            os.remove(entry.path)
