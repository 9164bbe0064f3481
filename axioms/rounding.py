"""How far float payoffs may be off before that counts against them."""

from collections.abc import Sequence
from decimal import Decimal, getcontext
from fractions import Fraction
from math import log10
from typing import Any

import numpy as np

from shapley import Game
from shapley.numbers import exact
from shapley.representations.dense import Dense
from shapley.representations.sparse import Sparse

RELATIVE = {8: Fraction(1, 10**9), 4: Fraction(1, 10**4), 2: Fraction(1, 10)}
"""By the bytes in a float. Each is far above the rounding of a sound formula of that width."""


def scale(v: Game) -> Fraction:
    """A bound on the size of the worths, and so of the terms that a formula adds up."""
    held = v.representation
    if isinstance(held, Sparse) and held.n > 12:
        return sum(map(abs, held.terms.values()), Fraction(0))
    if not isinstance(held, Sparse | Dense):
        return Fraction(1)
    largest: Fraction = held.table.largest_size()
    return largest


def tolerance(v: Game, payoffs: Sequence[Any], floats: Sequence[Any] = ()) -> Fraction:
    """0 for exact payoffs. For floats, a fixed part of the largest worth or payoff.

    Exact payoffs that were computed from some `floats` count as floats of those types.
    """
    if not (part := max(map(_relative, (*payoffs, *floats)), default=0)):
        return Fraction(0)
    largest: Fraction = max([scale(v), *(abs(exact(x)) for x in payoffs)])
    return part * largest


def _relative(number: Any) -> Fraction | int:
    """The part of a number of this type that may be rounding."""
    if type(number) is Fraction:
        return 0
    if isinstance(number, float | np.floating):
        return RELATIVE[min(8, np.dtype(type(number)).itemsize)]
    if isinstance(number, Decimal):
        digits = getcontext().prec
    elif getattr(number, "is_Float", False):
        digits = int(number._prec * log10(2))
    else:
        return 0
    return max(RELATIVE[8], Fraction(1, 10 ** max(digits - 3, 1)))


class Untidy(Exception):
    """Rounded payoffs that stand for no simple fractions."""


def tidy(payoffs: Sequence[Fraction], error: Fraction) -> Sequence[Fraction]:
    """The simple fractions that payoffs with this tolerance were meant to be."""
    if not error:
        return payoffs
    near = [x.limit_denominator(1000) for x in payoffs]
    if error > 1e-7 or any(10**5 * abs(x - y) > error for x, y in zip(payoffs, near, strict=True)):
        raise Untidy
    return near
