"""Where a match has got to, and its time limit."""

import mmap
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The words of a progress array. A supervising process can share it, to blame a hang or a crash.
# SAMPLES has a word for each role.
ROUND, TURN, STARTED, PAIRING, SEED, SAMPLES = range(6)
PROGRESS_WORDS = 7
LEARNER, ADVERSARY = range(2)
ROLES = ("learner", "adversary")
_REPEAT_SECONDS = 0.25  # In case a player swallows the first alarm.


class Overtime(BaseException):
    """Not an `Exception`, so that a player's own handlers let it through."""


def shared_progress(descriptor: int) -> NDArray[np.int64]:
    """A progress array that lives in an open file."""
    os.ftruncate(descriptor, 8 * PROGRESS_WORDS)
    return np.frombuffer(mmap.mmap(descriptor, 0), np.int64)


def elapsed(progress: NDArray[np.int64]) -> float:
    """Seconds on the running match's clock, or 0 while it is stopped."""
    started = int(progress[STARTED])
    return (time.monotonic_ns() - started) / 1e9 if started else 0.0


def slower_role(progress: NDArray[np.int64]) -> str:
    """The side that has taken most of the running match's time."""
    return ROLES[int(progress[SAMPLES + ADVERSARY] > progress[SAMPLES + LEARNER])]


class Clock:
    """While entered in the main thread, interrupts a match that outlasts `limit` seconds."""

    def __init__(self, limit: float | None = None, progress: NDArray[np.int64] | None = None) -> None:
        self.limit = limit
        self.progress = np.zeros(PROGRESS_WORDS, np.int64) if progress is None else progress
        self._alarm = 0.0
        self.paused_seconds = 0.0
        """All the time that went on compiling and other set-up."""

    def __enter__(self) -> "Clock":
        if self.limit and threading.current_thread() is threading.main_thread():
            self._alarm = self.limit
            self._their_timer = signal.setitimer(signal.ITIMER_REAL, 0)
            self._their_handler = signal.signal(signal.SIGALRM, self._ring)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        if self._alarm:
            signal.signal(signal.SIGALRM, self._their_handler or signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, *self._their_timer)

    def start(self, used: float = 0.0) -> None:
        if not used:
            self.progress[SAMPLES:] = 0
        self.progress[STARTED] = time.monotonic_ns() - int(used * 1e9)
        if self._alarm:
            signal.setitimer(signal.ITIMER_REAL, max(self._alarm - used, 1e-3), _REPEAT_SECONDS)

    def stop(self) -> float:
        """Stop the clock, and return the seconds that it showed."""
        used = elapsed(self.progress)
        self.progress[STARTED] = 0
        if self._alarm:
            signal.setitimer(signal.ITIMER_REAL, 0)
        return used

    @contextmanager
    def paused(self) -> Iterator[None]:
        used, since, before = self.stop(), time.monotonic(), self.paused_seconds
        try:
            yield
        finally:
            self.paused_seconds = before + time.monotonic() - since
            self.start(used)

    def _ring(self, *_: Any) -> None:
        if self.progress[STARTED]:
            raise Overtime
