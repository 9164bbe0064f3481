"""Time limits. No other module reads the clock to decide when to stop."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, perf_counter, process_time

from shapley.errors import Interruption
from shapley.progress import Progress, silent


class OutOfTime(Interruption):
    """A budget is spent."""


class Budget:
    """So many seconds from now, or by default all the time in the world.

    >>> Budget(60).part(0.5).at_most(100).left() <= 30
    True
    """

    def __init__(self, seconds: float = math.inf, progress: Progress = silent) -> None:
        self._start = monotonic()
        self._end = self._start + seconds
        self.progress = progress
        self.cut_short: list[str] = []
        """The tasks for which the time ran out."""

    @property
    def elapsed(self) -> float:
        return monotonic() - self._start

    @property
    def remaining(self) -> float:
        return max(self._end - monotonic(), 0)

    @property
    def expired(self) -> bool:
        return not self.remaining

    def left(self) -> float:
        """The seconds remaining. Raises `OutOfTime` if there are none."""
        if not (seconds := self.remaining):
            raise OutOfTime
        return seconds

    def part(self, share: float) -> "Budget":
        """A budget for a share of the time remaining."""
        return Budget(share * self.remaining, self.progress)

    def at_most(self, seconds: float) -> "Budget":
        """A budget that ends after so many seconds, or with this one if that is sooner."""
        return Budget(min(seconds, self.remaining), self.progress)

    @contextmanager
    def task(self, what: str, share: float = 1) -> Iterator[None]:
        """Run a block for at most a share of the time left. If that runs out, go on after it."""
        self.progress(what)
        whole, self._end = self._end, self.part(share)._end
        try:
            yield
        except OutOfTime:
            self.cut_short.append(what)
        finally:
            self._end = whole


class Stopwatch:
    """What some work costs, as nearly as can be told on a busy machine."""

    def __init__(self) -> None:
        self._wall, self._processor = perf_counter(), process_time()

    @property
    def seconds(self) -> float:
        # Waiting for a processor inflates the one clock, and threads inflate the other.
        return min(perf_counter() - self._wall, process_time() - self._processor)
