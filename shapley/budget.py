"""The time limit of a search, and its reports of progress."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from shapley.limits import require_timeout
from shapley.progress import Progress, silent


class OutOfTime(BaseException):
    """It is no `Exception`, so that the code of a user's axiom lets it pass."""


class Budget:
    def __init__(self, seconds: float, progress: Progress = silent) -> None:
        require_timeout(seconds)
        self.deadline = time.monotonic() + seconds
        self.progress = progress
        self.cut_short: list[str] = []
        """The tasks for which the time ran out."""

    def left(self) -> float:
        """The seconds left. Raises `OutOfTime` if there are none."""
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return seconds

    @contextmanager
    def task(self, what: str, share: float = 1) -> Iterator[None]:
        """Run a block for at most a share of the time left. If that runs out, go on after it."""
        self.progress(what)
        whole, now = self.deadline, time.monotonic()
        self.deadline = min(whole, now + share * (whole - now))
        try:
            yield
        except OutOfTime:
            self.cut_short.append(what)
        finally:
            self.deadline = whole
