"""How many players an implementation can be given, and how long it then takes.

Trying n! orders is as sound as anything else, only slower. So sizes are climbed one at a time,
and the climb ends before a step that would take too long.
"""

import time
from collections.abc import Iterator
from dis import opmap
from functools import partial
from itertools import islice

from axioms.testing import families
from axioms.testing.subject import Subject
from axioms.testing.watchdog import Timeout, ends_within
from shapley import Game
from shapley.document import counted
from shapley.rules import RuleFunction

TABLE_SIZES = range(1, 13)
LARGE_SIZES = (50, 200, 1000)

_ALWAYS_TRIED = 5
_ALWAYS_OWED = 8
_SECONDS_FOR_A_STEP = 3.0
_SECONDS_FOR_A_SAMPLED_STEP = 0.3
_SECONDS_FOR_A_LEAP = 0.5


class Reach:
    """Found on demand, once for all the checks of an audit."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._declared = subject, subject.contract.max_players
        self._patience = subject.contract.timeout
        if not self._declared:
            step = _SECONDS_FOR_A_SAMPLED_STEP if subject.contract.sampled else _SECONDS_FOR_A_STEP
            self._patience = min(self._patience, step)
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
        if n in TABLE_SIZES and n > _ALWAYS_TRIED and self._forecast(n) > self._patience:
            # The first call may have paid for compiling, or the machine may have been busy.
            self.seconds[n - 1] = min(self.seconds[n - 1], self._time(n - 1)[0])
            if (forecast := self._forecast(n)) > self._patience:
                return f"{n} players would take about {forecast:.2g} s a game"
        if n == LARGE_SIZES[0] and not self._declared and (v := self._game(n)):
            both: dict[str, RuleFunction] = {"it": self._subject, "the rule": self._subject.rule}
            for who, rule in both.items():
                if not ends_within(_SECONDS_FOR_A_LEAP, partial(rule, v)):
                    return f"{who} has no quick answer for {n} players"
        self.seconds[n], error = self._time(n)
        is_slow = isinstance(error, Timeout) and n not in TABLE_SIZES
        may_refuse = n > _ALWAYS_OWED and not self._declared
        if is_slow:
            return f"it has no quick answer for {n} players"
        if error and may_refuse and _is_refusal(error, n):
            return f"at {n} players it raises {type(error).__name__}: {error}".rstrip(".!")
        return ""  # Any other error is a fault, which the check that plays the same game reports.

    def _forecast(self, n: int) -> float:
        last, before = self.seconds[n - 1], self.seconds[n - 2]
        return last * min(max(last / before, 1), n)

    def _game(self, n: int) -> Game | None:
        family = families.every_size if n in TABLE_SIZES else families.many_players
        games = list(islice(family.trials(families.Stock(n, family.name, self._subject)), 3))
        # The second is the densest, and so the slowest for most.
        admitted = (v for v in games[1:] + games if isinstance(v, Game) and self._subject.admits(v))
        return next(admitted, None)

    def _time(self, n: int) -> tuple[float, BaseException | None]:
        v, error = self._game(n), None
        seconds = self._subject.contract.timeout if n in TABLE_SIZES else self._patience
        wall, processor = time.perf_counter(), time.process_time()
        try:
            if v and self._subject.owes(v):
                self._subject(v, seconds=seconds)
        except (Exception, SystemExit) as raised:
            error = raised
        # Waiting for a busy machine inflates the one, and threads inflate the other.
        return max(min(time.perf_counter() - wall, time.process_time() - processor), 1e-4), error


def _is_refusal(error: BaseException, n: int) -> bool:
    """Whether the code chose to raise this, as a guard on its size does, or a table is too big."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    is_chosen = bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"])
    is_mishap = isinstance(error, ArithmeticError | LookupError | TypeError | Timeout)
    return isinstance(error, MemoryError) or ((is_chosen or n not in TABLE_SIZES) and not is_mishap)
