"""The numbers of players at which an implementation is tested.

Code that tries all n! orders is sound, only slow. So unless the contract has `max_players`, each
size is timed before the next is tried. Time decides where a check stops, and nothing else.
"""

import linecache
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile

from axioms.testing import families
from axioms.testing.calling import Output, Raised
from axioms.testing.subject import TABLE_SIZES, Subject
from shapley import Game, processes
from shapley.budget import Stopwatch
from shapley.document import counted

LARGE_SIZES = (50, 200, 1000)

_TRIED_BY_EVERY_CHECK = 4
_TRIED_BY_SOME_CHECK = 5
_NEVER_DECLINED = 8
_SECONDS_PER_GAME = 3.0
_SECONDS_PER_SAMPLED_GAME = 0.3
_SECONDS_FOR_FIRST_LARGE_GAME = 1.0  # Short, since listing its coalitions fills the memory.
_SECONDS_PER_QUICK_CASE = 0.05


class Sizes:
    """Found on demand, once for all the checks of an audit."""

    def __init__(self, subject: Subject) -> None:
        self._subject, self._declared = subject, subject.contract.max_players
        seconds = _SECONDS_PER_SAMPLED_GAME if subject.contract.sampled else _SECONDS_PER_GAME
        self._most_seconds = min(seconds, subject.contract.timeout or seconds)
        self._seconds: dict[int, float] = {}
        self._first_left_out: int | None = None
        self.reason = ""
        """Why larger games were left out, if they were."""

    def small(self, most: int = TABLE_SIZES[-1]) -> Iterator[int]:
        return takewhile(self._can_try, TABLE_SIZES[: min(most, self._declared or most)])

    def quick(self, most: int, calls: int) -> Iterator[int]:
        """The small sizes at which a case of so many calls takes little time."""
        return takewhile(partial(self._is_quick, calls=calls), self.small(most))

    def large(self) -> Iterator[int]:
        most = self._declared or LARGE_SIZES[-1]
        if list(self.small()) == list(TABLE_SIZES):
            yield from takewhile(self._can_try, [*(n for n in LARGE_SIZES if n < most), most])

    def can_shrink_to(self, n: int) -> bool:
        """Code may list all coalitions below some size, which from 13 to 49 takes too long."""
        return n in TABLE_SIZES or n >= min(LARGE_SIZES[0], self._declared or LARGE_SIZES[0])

    def _is_quick(self, n: int, calls: int) -> bool:
        if self._declared or n <= _TRIED_BY_EVERY_CHECK:
            return True
        # A cost that small games have too is overhead, and no reason to stop.
        overhead = min(seconds for size, seconds in self._seconds.items() if size >= 3)
        return calls * self._seconds[n] <= max(_SECONDS_PER_QUICK_CASE, 8 * overhead)

    def _can_try(self, n: int) -> bool:
        is_new = not (self._declared or self._first_left_out or n in self._seconds)
        if is_new and (reason := self._too_slow_for(n) or self._probe(n)):
            self._first_left_out, self.reason = n, reason
        if self._first_left_out and n >= self._first_left_out:
            return False
        if self._subject.timed_out_at and n >= self._subject.timed_out_at:
            self.reason = f"it timed out at {counted(n, 'player')}"
            return False
        return True

    def _too_slow_for(self, n: int) -> str:
        """Why this size should not even be tried, or else nothing."""
        if n in TABLE_SIZES and n > _TRIED_BY_SOME_CHECK and self._forecast(n) > self._most_seconds:
            self._probe(n - 1)  # The first call may have paid for compiling.
            if (forecast := self._forecast(n)) > self._most_seconds:
                return f"{n} players would take about {forecast:.2g} s a game"
        if n == LARGE_SIZES[0] and (v := self._game(n)):
            rule = processes.Worker(self._subject.expected)
            try:
                rule.call(v, seconds=_SECONDS_FOR_FIRST_LARGE_GAME)
            except processes.Stopped:
                return f"the rule has no quick answer for {n} players"
            rule.close()
        return ""

    def _forecast(self, n: int) -> float:
        """The last growth in time once more, but no more than that of n!."""
        growth = self._seconds[n - 1] / self._seconds[n - 2]
        return self._seconds[n - 1] * min(max(growth, 1), n)

    def _probe(self, n: int) -> str:
        """Time one game. Say why this size is left out, or else nothing.

        A fault is no such reason. The check that plays the same game reports it.
        """
        v, output, stopwatch = self._game(n), Output(), Stopwatch()
        is_admitted = v and self._subject.expected(v)
        seconds_for_rule = stopwatch.seconds
        limit = _SECONDS_FOR_FIRST_LARGE_GAME if n == LARGE_SIZES[0] else self._most_seconds
        try:
            if v and is_admitted:
                output = self._subject.run(v, seconds=None if n in TABLE_SIZES else limit)
        except processes.Stopped:
            if n not in TABLE_SIZES:
                return f"it has no quick answer for {n} players"
        seconds = max(seconds_for_rule + output.seconds, 1e-4)
        self._seconds[n] = min(seconds, self._seconds.get(n, seconds))
        if output.raised and n > _NEVER_DECLINED and _declines(output.raised, n):
            return f"at {n} players it raises {output.raised.summary}".rstrip(".!")
        return ""

    def _game(self, n: int) -> Game | None:
        family = families.every_size if n in TABLE_SIZES else families.many_players
        factory = families.GameFactory(n, family.name, self._subject)
        first, densest, third = islice(family.trials(factory), 3)
        games = (v for v in (densest, third, first) if isinstance(v, Game))
        return next(filter(self._subject.admits, games), None)


def _declines(error: Raised, n: int) -> bool:
    """Whether the exception says "too many players", as docs/auditing.md defines that."""
    if "MemoryError" in error.classes:
        return True
    if {"ArithmeticError", "LookupError", "TypeError"}.intersection(error.classes):
        return False
    source = linecache.getline(error.file, error.line)
    return n not in TABLE_SIZES or not source or bool(re.search(r"\b(raise|assert)\b", source))
