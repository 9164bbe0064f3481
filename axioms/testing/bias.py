"""A test for bias, by betting against the exact payoffs.

A gambler stakes a part λ of their wealth on each estimate being too high (or too low), and wins
λ times its error. If the sampler is unbiased the game is fair, and by Ville's inequality the
chance that the wealth ever grows K-fold is at most 1/K. That needs no normality and no variance,
and it holds however long the betting goes on. It does need a bound on the errors, so that the
gambler cannot go into debt.
"""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from axioms.counterexamples.evaluation import Observed
from axioms.counterexamples.rounding import scale
from axioms.testing.forms import as_table
from shapley import Game
from shapley.kernels.limbs import Array

FIRST_LOOK = 16
_FEWEST_TO_CONVICT = 256  # A sampler with rare large estimates gets the chance to show them.
_MOST_REPLICATES = 8192
_SUSPICIOUS = 2.5  # Standard errors. This only decides whether to look on, never the verdict.
_SHARP = 0.015  # A standard error, as a part of the bound, below which a large bias would show.
_STAKES = 0.99 / 3.0 ** np.arange(5)


class Bias(NamedTuple):
    means: list[float]
    replicates: int
    varies: bool


def spread(v: Game) -> float:
    """The width of a range that holds 0 and every marginal contribution."""
    if len(v.players) > 12:
        return float(scale(v.less_baseline()))
    cube = as_table(v.less_baseline()).reshape([2] * len(v.players))
    gains = np.concatenate([np.diff(cube, axis=k).ravel() for k in range(cube.ndim)])
    return float(np.ptp(np.append(gains, 0)))


def log_wealth(errors: Array, slack: float) -> float:
    """The growth of wealth split evenly over players, directions and stakes.

    `errors` has a row for each replicate, within ±1. A mean within `slack` of 0 counts as fair.
    """
    bets = [
        np.log1p(stake * (sign * errors - slack) / (1 + slack)).sum(axis=0)
        for stake in _STAKES
        for sign in (1, -1)
    ]
    return float(np.logaddexp.reduce(np.ravel(bets)) - math.log(np.size(bets)))


def find_bias(
    replicate: Callable[[int], Observed], owed: Observed, width: float, rate: float, seconds: float
) -> Bias | None:
    """Double the replicates while they look biased or are too noisy to tell.

    If no estimate can be off by more than `width`, an unbiased sampler is convicted with a chance
    of at most `rate`. Where one is seen to be, the bound is widened to match.
    """
    exact, needed = np.array(owed.payoffs, dtype=float), -math.log(rate)
    rows: list[Array] = []
    rounding, count, start = 0.0, FIRST_LOOK, time.monotonic()
    while count <= _MOST_REPLICATES:
        for paid in map(replicate, range(len(rows), count)):
            rows.append(np.array(paid.payoffs, dtype=float) - exact)
            rounding = max(rounding, float(paid.tolerance + owed.tolerance))
        if not (bound := max(width, np.abs(rows).max())):
            return None
        errors, slack = np.array(rows) / bound, rounding / bound
        if count >= _FEWEST_TO_CONVICT and log_wealth(errors, slack) >= needed:
            return Bias(
                (exact + bound * errors.mean(axis=0)).tolist(), count, np.ptp(rows, 0).any()
            )
        bias = np.abs(errors.mean(axis=0)) - slack
        noise, spent = errors.std(axis=0) / math.sqrt(count), time.monotonic() - start
        is_suspect = ((bias > _SUSPICIOUS * noise) & (bias * _MOST_REPLICATES > needed)).any()
        has_time = count < _FEWEST_TO_CONVICT or spent < seconds
        if not ((is_suspect and has_time) or (noise.max() > _SHARP and spent < seconds / 200)):
            return None
        count *= 2
    return None
