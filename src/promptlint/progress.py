"""Shows a line of progress on a terminal once work has taken a second."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 1.0


class _State:
    stage = "listing files"
    done = 0


def stage(name: str) -> None:
    _State.stage, _State.done = name, 0


def tick() -> None:
    _State.done += 1


@contextmanager
def shown() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    finished = threading.Event()
    thread = threading.Thread(target=_draw, args=(finished,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()


def _draw(finished: threading.Event) -> None:
    started = time.monotonic()
    width = 0
    while not finished.wait(0.2 if width else PATIENCE_SECONDS):
        done = f" {_State.done:,}" if _State.done else ""
        line = f"{_State.stage}{done} ({time.monotonic() - started:.0f} s)"
        width = max(width, len(line))
        print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)
    if width:
        print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
