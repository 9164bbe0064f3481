"""The two nucleoli: found by linear programs, and certified by Kohlberg's criterion."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from shapley import limits
from shapley.errors import InputError, OutsideDomainError
from shapley.game import Game
from shapley.kernels.limbs import Array
from shapley.kernels.simplex import minimise, product
from shapley.payoffs import Payoffs
from shapley.representations.dense import whole_numbers
from shapley.rules.rule import rule


@rule("Schmeidler 1969")
def nucleolus(v: Game) -> list[Fraction]:
    """The imputation whose sorted excesses v(S) − x(S) are lexicographically least."""
    if sum(v([i]) - v.baseline for i in v.players) > v(v.players) - v.baseline:
        raise OutsideDomainError("the nucleolus needs Σ v({i}) ≤ v(N); try prenucleolus")
    return _least_excesses(v, imputation=True)


@rule("Sobolev 1975")
def prenucleolus(v: Game) -> list[Fraction]:
    """The efficient payoffs whose sorted excesses v(S) − x(S) are lexicographically least."""
    return _least_excesses(v, imputation=False)


class _Directions:
    """The ways in which payoffs can still move once some coalitions' totals are fixed."""

    def __init__(self, n: int) -> None:
        self.members = (np.arange(2**n)[:, None] >> np.arange(n) & 1).astype(np.int64)
        self.basis = np.eye(n, dtype=object)
        self.fix(2**n - 1)

    def fix(self, mask: int) -> None:
        moves = self.basis @ self.members[mask].astype(object)
        if moves.any():
            k = np.flatnonzero(moves)[0]
            rest = np.delete(self.basis * moves[k] - np.outer(moves, self.basis[k]), k, axis=0)
            self.basis = rest // np.gcd.reduce(rest, axis=1, keepdims=True, initial=0)

    def moves(self) -> Array:
        """How each coalition's total changes along each direction."""
        return np.column_stack([product(self.members, row.tolist()) for row in self.basis])


def _scaled(v: Game, x: Sequence[Fraction] = ()) -> tuple[Array, list[int], int]:
    """The game less its baseline, and payoffs, as whole numbers over one denominator."""
    limits.NUCLEOLUS_PLAYERS.enforce(len(v.players))
    numbers = [*v.less_baseline().worths(), *x]
    if not all(isinstance(number, Fraction) for number in numbers):
        raise InputError("the nucleolus needs numbers as worths, not symbols")
    unit = lcm(*{number.denominator for number in numbers})
    whole = [number.numerator * (unit // number.denominator) for number in numbers]
    return whole_numbers(whole[: 2 ** len(v.players)]), whole[2 ** len(v.players) :], unit


def _least_excesses(v: Game, imputation: bool) -> list[Fraction]:
    """Lower the largest excess as far as it goes, fix the coalitions that hold it up, repeat."""
    n = len(v.players)
    worths, _, unit = _scaled(v)
    directions = _Directions(n)
    singles = [1 << k for k in range(n)] if imputation else []
    x = [Fraction(int(worths[-1]), n)] * n
    while len(directions.basis):
        moves = directions.moves()
        free = np.flatnonzero(moves.any(axis=1))
        masks = np.array([*free, *singles])
        scale = lcm(*(amount.denominator for amount in x))
        excesses = -product(directions.members, [int(a * scale) for a in x], worths, scale)
        # Unknowns: a step along each direction, and a ceiling t on the free excesses.
        rows = np.column_stack([moves[masks], np.arange(len(masks)) < len(free)])
        optimum = minimise([0] * len(directions.basis) + [1], rows, excesses[masks])
        assert optimum is not None
        x = list(x + np.array(optimum.point[:-1]) @ directions.basis / scale)
        for k in optimum.binding:
            directions.fix(masks[k])
    x = [amount / unit for amount in x]
    if not kohlberg(v, x, imputation=imputation):
        raise AssertionError(f"Kohlberg's criterion rejects {x} for {v!r}")
    return x


def kohlberg(v: Game, x: Iterable[Any], *, imputation: bool = False) -> bool:
    """Whether the payoffs `x` are the prenucleolus of `v`, by Kohlberg's criterion (1971).

    They are when, at every level, the coalitions with at least that excess are balanced: no
    transfer gives one of them more without giving another less.

    Args:
        v: The game.
        x: Payoffs by player, or in the order of the players.
        imputation: Ask about the nucleolus instead, which pays each player at least v({i}).

    >>> v = Game.from_array([0, 1, 3, 10])
    >>> kohlberg(v, [4, 6]), kohlberg(v, [5, 5])
    (True, False)
    """
    n = len(v.players)
    worths, paid, _ = _scaled(v, list(Payoffs(v, x).values()))
    directions = _Directions(n)
    excesses = -product(directions.members, paid, worths)
    singles = [1 << k for k in range(n)] if imputation else []
    if excesses[-1] != 0 or any(excesses[single] > 0 for single in singles):
        return False
    at_floor = [single for single in singles if excesses[single] == 0]
    while len(directions.basis):
        moves = directions.moves()
        free = np.flatnonzero(moves.any(axis=1))
        level = free[excesses[free] == excesses[free].max()]
        gain = moves[level].astype(object).sum(axis=0)
        # A transfer that helps this level can be scaled up without end.
        rows = moves[[*level, *at_floor]]
        if minimise((-gain).tolist(), rows, np.zeros(len(rows), dtype=np.int64)) is None:
            return False
        for mask in level:
            directions.fix(mask)
    return True
