"""Sparse linear forms over the rationals, and elimination that remembers how it went."""

import random
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from axioms.logic.claims import COMPARISONS, Comparison
from axioms.logic.terms import ONE, term, total, unknown
from shapley.numbers import Worth

Row: TypeAlias = dict[Any, Any]
"""Coefficients, none of them 0, by unknown. They are flint's rationals, for speed."""

rational: Any = fmpq
UNIT = rational(1)
PRIME = 2**64 - 59
_random = random.Random(0)


class Constraint(NamedTuple):
    """`row = 0`, `row ≥ 0` or `row > 0`."""

    row: Row
    sign: str

    @property
    def truth(self) -> bool | None:
        """None if it depends on the unknowns."""
        if len(self.row) > (ONE in self.row):
            return None
        return bool(COMPARISONS[self.sign](self.row.get(ONE, 0), 0))


def constraint_of(claim: Comparison) -> Constraint:
    row, turned = row_of(claim.difference), {"≤": "≥", "<": ">"}.get(claim.sign)
    return Constraint(scaled(row, -1), turned) if turned else Constraint(row, claim.sign)


def row_of(number: Worth) -> Row:
    form, bottom = term(number).linear()
    return {atom: rational(c, bottom) for atom, c in form.items()}


def fraction(c: Any) -> Fraction:
    return Fraction(int(c.numerator), int(c.denominator))


def number_of(row: Row) -> Worth:
    if row.keys() <= {ONE}:
        return fraction(row.get(ONE, 0))
    return total(fraction(c) * unknown(atom) for atom, c in row.items())


def scaled(row: Row, times: Any) -> Row:
    return {key: c * times for key, c in row.items()} if times else {}


def add(row: Row, other: Row, times: Any = 1) -> None:
    """row += times·other."""
    for key, c in other.items():
        if value := row[key] + c * times if key in row else c * times:
            row[key] = value
        else:
            row.pop(key, None)


def combination(terms: Iterable[tuple[Row, Any]]) -> Row:
    result: Row = {}
    for row, times in terms:
        add(result, row, times)
    return result


def substitute(row: Row, values: Mapping[Any, Row]) -> Row:
    """Unknowns that have no value stay."""
    return combination((values.get(k, {k: UNIT}), c) for k, c in row.items())


@cache
def weight(key: Hashable) -> int:
    """A number that has nothing to do with that of any other key."""
    return _random.randrange(PRIME)


def residue(c: Any) -> int:
    top, bottom = int(c.numerator), int(c.denominator)
    return top if bottom == 1 else top * pow(bottom, PRIME - 2, PRIME)


def fingerprint(row: Row) -> int:
    """The row at a random point. It is linear, so that sums of rows can be looked up."""
    return sum(weight(key) * residue(c) for key, c in row.items()) % PRIME


class Echelon:
    """Equations `row = 0`, each solved for the unknown that `pivot` picks, or None if it will not.

    A solved row mentions no pivot of an earlier one.
    """

    def __init__(self, pivot: Callable[[Row], Any]) -> None:
        self._pivot = pivot
        self._position: dict[Any, int] = {}
        self._rows: list[tuple[Any, Row]] = []
        self._origins: list[tuple[Any, Any, Row]] = []

    def __contains__(self, key: object) -> bool:
        return key in self._position

    def _reduce(self, row: Row) -> tuple[Row, Row]:
        """What is left of the row, and how much of each solved row was taken from it."""
        row, taken, position = dict(row), {}, self._position
        due = [position[key] for key in row if key in position]
        heapify(due)
        while due:
            pivot, solved = self._rows[k := heappop(due)]
            if factor := row.get(pivot):
                for key in solved:
                    if key not in row and key in position:
                        heappush(due, position[key])
                add(row, solved, -factor)
                taken[k] = factor
        return row, taken

    def reduce(self, row: Row) -> Row:
        return self._reduce(row)[0]

    def add(self, row: Row, tag: Any = None) -> Row | None:
        """None if the equation fixes one more unknown, and otherwise what is left of it."""
        row, taken = self._reduce(row)
        if not row or (pivot := self._pivot(row)) is None:
            return row
        scale = UNIT / row[pivot]
        self._position[pivot] = len(self._rows)
        self._rows.append((pivot, scaled(row, scale)))
        self._origins.append((tag, scale, taken))
        return None

    def explain(self, row: Row) -> tuple[Row, Row]:
        """The row as a remainder plus a combination of the equations, by their tags."""
        remainder, due = self._reduce(row)
        by_tag = {}
        for k in range(max(due, default=-1), -1, -1):
            if factor := due.get(k):
                tag, scale, taken = self._origins[k]
                by_tag[tag] = factor * scale
                add(due, taken, -factor * scale)
        return remainder, dict(reversed(by_tag.items()))

    def solution(self) -> dict[Any, Row]:
        """Each pivot in terms of the unknowns that are free."""
        values: dict[Any, Row] = {}
        for pivot, row in reversed(self._rows):
            values[pivot] = substitute({k: -c for k, c in row.items() if k != pivot}, values)
        return values


def first_unknown(row: Row) -> Any:
    return next((key for key in row if key != ONE), None)
