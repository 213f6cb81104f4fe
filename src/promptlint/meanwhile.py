"""Fills an empty cache on a second processor. It only saves time: whatever the helper lacks is computed as usual."""

import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from promptlint import cache


def is_available() -> bool:
    """System libraries elsewhere do not survive a fork."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1


@contextmanager
def meanwhile(job: Callable[[], object]) -> Iterator[None]:
    """Run `job` in a child process during the block, and then take over the results that it remembered."""
    reader, writer = os.pipe()
    with open(reader, "rb") as incoming, open(writer, "wb", buffering=0) as outgoing:
        child = os.fork()
        if not child:
            try:
                incoming.close()
                job()
                with open(writer, "w", encoding="ascii") as pipe:
                    pipe.write(json.dumps(cache.results()))
            finally:
                os._exit(0)
        outgoing.close()
        try:
            yield
            with suppress(ValueError):  # the job failed, and will fail again where that is reported
                cache.results().update(json.load(incoming))
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
