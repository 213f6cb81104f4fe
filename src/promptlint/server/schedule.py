"""Decides when to check again, and when to look at the disk first."""

import asyncio
from collections.abc import Callable

# In seconds.
CHECK_DELAY = 0.002  # lets the keystrokes that came during one check share the next
REFRESH_DELAY = 0.3  # a checkout or a build changes many files
IDLE_DELAY = 2.0  # if the editor reports no changes on disk, look for them after this pause in typing


class Schedule:
    def __init__(self, check: Callable[[], None], refresh: Callable[[], None]) -> None:
        self._check, self._refresh = check, refresh
        self._timers: dict[float, asyncio.TimerHandle] = {}  # by their delay
        self._is_current = asyncio.Event()  # no check is due

    async def wait_until_current(self) -> None:
        await self._is_current.wait()

    def check_soon(self) -> None:
        self._is_current.clear()
        self._start_timer(CHECK_DELAY, self._check_now)

    def refresh_soon(self) -> None:
        """Further changes do not put it off, or a log that is written all the time would do so for ever."""
        if REFRESH_DELAY not in self._timers:
            self._start_timer(REFRESH_DELAY, self.refresh_now)

    def refresh_when_idle(self) -> None:
        self._start_timer(IDLE_DELAY, self.refresh_now)

    def refresh_now(self) -> None:
        self.cancel()
        self._refresh()
        self._check_now()

    def cancel(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()

    def _start_timer(self, delay: float, callback: Callable[[], None]) -> None:
        if delay in self._timers:
            self._timers[delay].cancel()
        self._timers[delay] = asyncio.get_running_loop().call_later(delay, callback)

    def _check_now(self) -> None:
        try:
            self._check()
        finally:
            self._is_current.set()
