"""Arguments drawn with no regard to any premise. Of all options, the first is the simplest."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random

import numpy as np

from axioms.kinds import GAME
from axioms.parameters import Arguments, Parameters, numeric
from shapley import Game
from shapley.kernels.moebius import transform
from shapley.players import Roster
from shapley.representations.dense import Dense

UNITS = tuple(map(Fraction, ["1", "1", "1", "1", "1/6", "1/10", "1e-7", "1e-13", "1e9"]))
_STYLES: Sequence[Callable[[Random], int]] = (
    lambda rng: rng.randint(-9, 9),
    lambda rng: rng.randint(0, 9),
    lambda rng: rng.randint(0, 1),
    lambda rng: rng.randint(-1, 1),
    lambda rng: rng.randint(-9, 9) if rng.randint(0, 3) == 3 else 0,
    lambda rng: rng.randint(-(10**6), 10**6),
    lambda rng: rng.randint(-9, 9) * 1000 ** rng.randint(0, 3),
)
_DRAWN_ONE_BY_ONE = 64
_EXCEPTIONS = 4


def numbers(rng: Random, count: int) -> list[int]:
    """Whole numbers in one style: small, tied, mostly zero, large, or of mixed sizes."""
    style = rng.choice(_STYLES)
    if count <= _DRAWN_ONE_BY_ONE:
        return [style(rng) for _ in range(count)]
    # Hypothesis has room for only so many choices: a seed for the bulk, and a few exceptions.
    bulk = Random(seed := rng.randint(0, 2**32))
    drawn = [style(bulk) if seed else 0 for _ in range(count)]
    for _ in range(_EXCEPTIONS):
        drawn[rng.randrange(count)] += style(rng)
    return drawn


def game(rng: Random, roster: Roster, *, baseline: bool) -> Game:
    """Whole numbers, taken as worths or as dividends."""
    as_dividends = rng.randint(0, 2) == 2
    worths = np.array([0, *numbers(rng, roster.everyone)], dtype=np.int64)
    worths[0] = numbers(rng, 1)[0] if baseline else 0
    if as_dividends:
        transform(worths, np.add)
    return Game(roster, Dense(worths))


def amounts(
    rng: Random,
    parameters: Parameters,
    roster: Roster,
    units: Sequence[Fraction],
    *,
    baseline: bool,
) -> Arguments:
    """The games, vectors and real numbers. Games and vectors share a unit, tiny or large."""
    unit, drawn = rng.choice(units), Arguments()
    for name, kind in numeric(parameters).items():
        if kind is GAME:
            drawn[name] = game(rng, roster, baseline=baseline) * unit
        else:
            whole = numbers(rng, kind.size(roster))
            factor = unit if kind.is_amount else rng.choice(units)
            drawn[name] = kind.built([x * factor for x in whole], roster)
    return drawn
