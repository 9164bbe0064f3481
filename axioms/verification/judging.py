"""Judging a case that no exact argument backs, so that rounding or cancellation never refutes."""

from contextlib import suppress
from fractions import Fraction
from math import gcd, lcm

import numpy as np

from axioms.evaluation import Evaluator, Observed, UndefinedError, observe
from axioms.language import Axiom
from axioms.parameters import Arguments
from axioms.rounding import scale, tolerance
from axioms.scope import Scope
from axioms.violation import Breach
from shapley import Game
from shapley.rules import RuleFunction

_ROUNDING_NEAR_ONE = Fraction(1, 10**14)
"""As in log(exp(x)), which loses a tiny x altogether."""
_NUDGES = [1 + Fraction(k, 7 * 2**40) for k in (1, -2, 3, -5)]
_DOUBLE_ERROR = Fraction(1, 10**14)
_SMALL = 100


class CautiousEvaluator(Evaluator):
    """The rule may round in ways that the type of its payoffs does not show, or cancel digits.

    With `jumps`, rounding is known to decide one of its branches. What it then pays in a small
    whole game is a fault like any other.
    """

    doubts_terms = True

    def __init__(
        self, rule: RuleFunction, scope: Scope, *, rounds: bool = False, jumps: bool = False
    ) -> None:
        super().__init__(rule, scope, rounds=rounds)
        self._jumps, self._measures_noise = jumps, False

    def breach(self, axiom: Axiom, arguments: Arguments) -> Breach | None:
        found = super().breach(axiom, arguments)
        if not found or not any(self.observe(v).tolerance for v in found.games):
            return found
        counted, self._measures_noise = self.evaluated, True
        try:
            return super().breach(axiom, arguments)
        finally:
            self.evaluated, self._measures_noise = counted, False

    def observe(self, v: Game) -> Observed:
        payoffs, error = seen = super().observe(v)
        if not (error and self._measures_noise):
            return seen
        return Observed(payoffs, error + self._noise(v, payoffs))

    def _first_look(self, v: Game) -> Observed:
        payoffs, error = seen = super()._first_look(v)
        if not error and not _were_floats(v, payoffs):
            return seen
        are_float32 = all(abs(x) < 2**127 and np.float32(x).item() == x for x in payoffs)
        is_single = are_float32 and any(abs(x.numerator) > 2**16 for x in payoffs)
        least = tolerance(v, payoffs, [np.float32(0) if is_single else 0.0])
        return Observed(payoffs, max(error, least, _ROUNDING_NEAR_ONE))

    def _noise(self, v: Game, payoffs: list[Fraction]) -> Fraction:
        """How much of the payoffs may be due to cancellation."""
        size = scale(v)
        is_small = size <= _SMALL and all(x.denominator == 1 for x in v.worths())
        if self._jumps and is_small and all(abs(x) <= _SMALL * (size + 1) for x in payoffs):
            return Fraction(0)
        if observe(self.rule, v).payoffs != payoffs:
            return Fraction(0)  # It varies by chance, which is no excuse.
        # A difference of worths is 0 or at least their grain. Dividing by it magnifies an error.
        worths = v.worths()
        grain = Fraction(gcd(*(x.numerator for x in worths)), lcm(*(x.denominator for x in worths)))
        magnified = size / (grain or 1) * _DOUBLE_ERROR * max([size, *map(abs, payoffs)])
        # If it is 0, floats may miss that. Scaling by nearly 1 keeps it, and draws new errors.
        moves = [Fraction(0)]
        for factor in _NUDGES:
            with suppress(UndefinedError):
                nudged = observe(self.rule, v * factor).payoffs
                moves += [abs(x - y) for x, y in zip(nudged, payoffs, strict=True)]
        return magnified + 100 * max(moves)


def _were_floats(v: Game, payoffs: list[Fraction]) -> bool:
    """Whether exact payoffs have the long binary or decimal tail of a float, and no worth has."""

    def is_long(x: Fraction) -> bool:
        fills_a_float = x.denominator.bit_count() == 1 and 2**44 < abs(x.numerator) < 2**53
        return (fills_a_float and x.denominator > 1) or any(
            x.denominator % tail == 0 for tail in (2**36, 10**15)
        )

    return any(map(is_long, payoffs)) and not any(map(is_long, v.worths()))
