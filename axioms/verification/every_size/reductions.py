"""Axioms as conditions on the weights of a size-weighted rule. docs/checking.md derives them.

With n players, a(s) weighs a coalition of size s with the player in it, and b(s) one without.
The rule has an axiom for n players exactly if all its conditions hold for that n.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from axioms import catalog
from axioms.language import Axiom

Weights = Callable[[Any], Any]
Quantity = Callable[[Weights, Weights, Any, Any], Any]


class Condition(NamedTuple):
    """`quantity(a, b, n, s) sign 0` for 1 ≤ s ≤ n − `short`, or only for that last s."""

    text: str
    quantity: Quantity
    sign: str
    short: int
    last_only: bool = False


DEFINED = (
    Condition("a(s) is defined", lambda a, b, n, s: 0 * a(s), "=", 0),
    Condition("b(s) is defined", lambda a, b, n, s: 0 * b(s), "=", 1),
)
_CANCELS = Condition(
    "s·a(s) + (n−s)·b(s) = 0", lambda a, b, n, s: s * a(s) + (n - s) * b(s), "=", 1
)
_SHARES_ALL = Condition("n·a(n) = 1", lambda a, b, n, s: n * a(s) - 1, "=", 0, last_only=True)
_MARGINAL = Condition("a(s+1) + b(s) = 0", lambda a, b, n, s: a(s + 1) + b(s), "=", 1)
_REWARDS = Condition("a(s) ≥ 0", lambda a, b, n, s: a(s), "≥", 0)

SUMS_TO_ONE = "Σ C(n−1, s−1)·a(s) = 1"


class Reduction(NamedTuple):
    conditions: tuple[Condition, ...] = ()
    sums_to_one: bool = False


REDUCTIONS: Mapping[Axiom, Reduction] = {
    catalog.efficiency: Reduction((_CANCELS, _SHARES_ALL)),
    catalog.symmetry: Reduction(),
    catalog.anonymity: Reduction(),
    catalog.additivity: Reduction(),
    catalog.homogeneity: Reduction(),
    catalog.fairness: Reduction(),
    catalog.differential_marginality: Reduction(),
    catalog.desirability: Reduction(
        (Condition("a(s) ≥ b(s)", lambda a, b, n, s: a(s) - b(s), "≥", 1),)
    ),
    catalog.null_player: Reduction((_MARGINAL,)),
    catalog.dummy_player: Reduction((_MARGINAL,), sums_to_one=True),
    catalog.nullifying_player: Reduction((Condition("b(s) = 0", lambda a, b, n, s: b(s), "=", 1),)),
    catalog.marginality: Reduction((_MARGINAL,)),
    catalog.strong_monotonicity: Reduction((_MARGINAL, _REWARDS)),
    catalog.strict_monotonicity: Reduction(
        (_MARGINAL, _REWARDS._replace(text="a(s) > 0", sign=">"))
    ),
    catalog.coalitional_monotonicity: Reduction((_REWARDS,)),
    catalog.aggregate_monotonicity: Reduction(
        (_REWARDS._replace(text="a(n) ≥ 0", last_only=True),)
    ),
    catalog.weak_monotonicity: Reduction(
        (
            _REWARDS,
            _MARGINAL._replace(short=2),
            _MARGINAL._replace(text="a(n) + b(n−1) ≥ 0", sign="≥", last_only=True),
            Condition("b(n−1) ≤ 0", lambda a, b, n, s: -b(s), "≥", 1, last_only=True),
        )
    ),
}
