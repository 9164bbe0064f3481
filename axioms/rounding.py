"""How far float payoffs may be off before that counts against them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from shapley import Game
from shapley.numbers import exact
from shapley.representations.sparse import Sparse
from shapley.representations.table import Table

RELATIVE = {8: Fraction(1, 10**9), 4: Fraction(1, 10**4), 2: Fraction(1, 10)}
"""By the bytes in a float. Each is far above the rounding of a sound formula of that width."""


def scale(v: Game) -> Fraction:
    """A bound on the size of the worths, and so of the terms that a formula adds up."""
    held = v.representation
    if isinstance(held, Sparse) and held.n > 12:
        return sum(map(abs, held.terms.values()), Fraction(0))
    if not isinstance(held, Sparse | Table):
        return Fraction(1)
    largest: Fraction = held.table.largest_size()
    return largest


def tolerance(v: Game, payoffs: Sequence[Any], floats: Sequence[Any] = ()) -> Fraction:
    """0 for exact payoffs. For floats, a fixed part of the largest worth or payoff.

    Exact payoffs that were computed from some `floats` count as floats of those types.
    """
    met = [x for x in (*payoffs, *floats) if isinstance(x, float | np.floating)]
    if not met:
        return Fraction(0)
    largest: Fraction = max([scale(v), *(abs(exact(x)) for x in payoffs)])
    return RELATIVE[min(8, *(np.dtype(type(x)).itemsize for x in met))] * largest
