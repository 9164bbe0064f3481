import math
from fractions import Fraction

import numpy as np
import pytest

from axioms.counterexamples.evaluation import Observed
from axioms.testing.bias import contribution_range, find_bias, log_wealth
from shapley import Game

EXPECTED = Observed([Fraction(1, 10)], Fraction(0))


def verdict(estimates, rate=1e-6):
    return find_bias(lambda k: Observed([estimates[k]], Fraction(1, 10**9)), EXPECTED, 1, rate)


@pytest.mark.parametrize("chance", [0.5, 0.1, 0.002])
def test_fair_games_rarely_make_a_gambler_rich(chance):
    rng = np.random.default_rng(0)
    runs = (rng.random((400, 256, 1)) < chance) - chance
    assert np.mean([log_wealth(errors, 0) >= math.log(20) for errors in runs]) <= 1 / 20


def test_zero_variance_proves_nothing_by_itself():
    assert verdict([0.1] * 8192) is None
    assert verdict([0.0995] * 8192) is None  # As if one run in 2,000 paid more.
    assert verdict([0.069] * 8192).means == pytest.approx([0.069])


def test_rare_large_estimates_are_no_bias():
    rng = np.random.default_rng(0)
    assert not any(verdict(2.0 * (rng.random(8192) < 0.05)) for _ in range(30))


def test_a_small_bias_is_found_through_noise():
    rng = np.random.default_rng(0)
    assert all(verdict(rng.binomial(100, 0.069, 8192) / 100) for _ in range(30))


def test_the_range_covers_zero_and_every_contribution():
    assert contribution_range(Game.from_array([5, 7, 8, 4])) == 3 + 4
    assert contribution_range(Game.from_array([0, 2, 2, 4])) == 2
    assert contribution_range(Game.from_dividends({(): 9, (1,): 2, (1, 2): -3}, 100)) == 5
