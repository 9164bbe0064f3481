"""How many players an implementation can be given, and how long it then takes.

Trying n! orders is as sound as anything else, only slower. So sizes are climbed one at a time,
and the climb ends before a step that would take too long.
"""

import time
from collections.abc import Iterator
from itertools import islice
from random import Random

from axioms.evaluation import UndefinedError, observe
from axioms.testing import families
from axioms.testing.subject import Subject
from axioms.testing.watchdog import Timeout, returns_within
from shapley import Game
from shapley.document import counted
from shapley.errors import LimitError

TABLE_SIZES = range(1, 13)
LARGE_SIZES = (50, 200, 1000)

_ALWAYS_TRIED = 5
_ALWAYS_OWED = 8
_SECONDS_FOR_A_STEP = 3.0
_SECONDS_FOR_A_LEAP = 1.0
_REFUSALS = (ValueError, NotImplementedError, AssertionError, MemoryError, RecursionError, Timeout)


class Reach:
    """Found on demand, once for all the checks of an audit."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._declared = subject, subject.contract.max_players
        self._patience = subject.contract.timeout
        if not self._declared:
            self._patience = min(self._patience, _SECONDS_FOR_A_STEP)
        self._stopped_at: int | None = None
        self.seconds: dict[int, float] = {}
        """What one game costs, by size."""
        self.obstacle = ""
        """Why the climb ended early, if it did."""

    def small(self, most: int = TABLE_SIZES[-1]) -> Iterator[int]:
        return self._climb(list(TABLE_SIZES[: min(most, self._declared or most)]))

    def large(self) -> Iterator[int]:
        most = self._declared or LARGE_SIZES[-1]
        if len(list(self.small())) == len(TABLE_SIZES):
            yield from self._climb([*(n for n in LARGE_SIZES if n < most), most])

    def is_safe(self, n: int) -> bool:
        """Whether a size below one that was reached can be tried without a thought."""
        return n in TABLE_SIZES or n >= min(LARGE_SIZES[0], self._declared or LARGE_SIZES[0])

    def _climb(self, sizes: list[int]) -> Iterator[int]:
        for n in sizes:
            if n not in self.seconds and not self._stopped_at and (why := self._step_to(n)):
                self._stopped_at, self.obstacle = n, why
            if n >= (self._stopped_at or n + 1):
                return
            if n >= (self._subject.hangs_from or n + 1):
                self.obstacle = f"it timed out at {counted(n, 'player')}"
                return
            yield n

    def _step_to(self, n: int) -> str:
        """Time a game of this size, or say why not."""
        subject = self._subject
        if n in TABLE_SIZES and n > _ALWAYS_TRIED and self._forecast(n) > self._patience:
            # The first call may have paid for compiling, or the machine may have been busy.
            self.seconds[n - 1] = min(self.seconds[n - 1], self._time(n - 1)[0])
            if (forecast := self._forecast(n)) > self._patience:
                return f"{n} players would take about {forecast:.0f} s a game"
        is_leap = n == LARGE_SIZES[0] and not self._declared
        if is_leap and not returns_within(_SECONDS_FOR_A_LEAP, lambda: self._play(self._game(n))):
            return f"it has no quick answer for {n} players, as is normal with a table of worths"
        self.seconds[n], error = self._time(n)
        subject.hangs_from = None if subject.hangs_from == n else subject.hangs_from
        if error and not self._declared and n > _ALWAYS_OWED:
            is_hang = isinstance(error.__cause__, Timeout) and n in TABLE_SIZES
            if isinstance(error.__cause__, (*_REFUSALS, LimitError)) and not is_hang:
                return f"at {n} players it {error.reason}"
        return ""

    def _forecast(self, n: int) -> float:
        last, before = self.seconds[n - 1], self.seconds[n - 2]
        return last * min(max(last / before, 1), n)

    def _game(self, n: int) -> Game | None:
        family = families.every_size if n in TABLE_SIZES else families.many_players
        games = list(islice(family.trials(families.Stock(n, Random(n), self._subject.domain)), 3))
        # The second is the densest, and so the slowest for most.
        admitted = (v for v in games[1:] + games if isinstance(v, Game) and self._subject.admits(v))
        return next(admitted, None)

    def _play(self, v: Game | None, seconds: float | None = None) -> None:
        if v:
            self._subject(v, seconds=seconds)

    def _time(self, n: int) -> tuple[float, UndefinedError | None]:
        v, error = self._game(n), None
        seconds = None if n in TABLE_SIZES else self._patience
        wall, processor = time.perf_counter(), time.process_time()
        try:
            if v and self._subject.owes(v):
                observe(lambda game: self._subject(game, seconds=seconds), v)
        except UndefinedError as undefined:
            error = undefined
        # Waiting for a busy machine inflates the one, and threads inflate the other.
        return max(min(time.perf_counter() - wall, time.process_time() - processor), 1e-4), error
