"""Axioms for every number of players, for rules that are stated by their weights."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from math import comb
from typing import Any

from axioms.catalog import all_games
from axioms.evaluation import Evaluator, UndefinedError, observe
from axioms.language import Axiom
from axioms.logic.builtins import symbolic_builtins
from axioms.logic.claims import COMPARISONS, Claim, Comparison, not_
from axioms.logic.context import Unfollowable
from axioms.logic.paths import Path, explore
from axioms.logic.terms import term
from axioms.logic.valuation import Valuation, is_linear
from axioms.parameters import Kind, choices
from axioms.verification.every_size import algebra
from axioms.verification.every_size.algebra import N, Region, S, expression
from axioms.verification.every_size.reductions import (
    DEFINED,
    REDUCTIONS,
    SUMS_TO_ONE,
    Condition,
    Reduction,
)
from axioms.verification.symbolic import Prover
from axioms.violation import Violation, describe
from shapley import unanimity_game
from shapley.rules import SizeWeighted, binomial
from shapley.rules.weights import Count, constant

_LARGEST_SCANNED = 120
_LARGEST_SOLVED = 14
_MARGIN = 3
"""How many sizes at each end may have weights of their own when the weights are summed."""


def _reduction(rule: object, axiom: Axiom) -> tuple[SizeWeighted, Reduction]:
    if type(rule) is not SizeWeighted:
        raise Unfollowable("only a rule stated by its weights (SizeWeighted) is proved for every n")
    if axiom not in REDUCTIONS:
        raise Unfollowable(f"{axiom.name} has no reduction to conditions on the weights")
    return rule, REDUCTIONS[axiom]


def prove(phi: object, axiom: Axiom, deadline: float) -> None:
    """Return if the axiom holds for every n. Otherwise raise `Unfollowable` with the reason."""
    rule, reduction = _reduction(phi, axiom)
    for condition in (*DEFINED, *reduction.conditions):
        _prove_condition(rule, condition, deadline)
    if reduction.sums_to_one:
        _prove_sum(rule, deadline)
    # Plain numbers must agree; they also cover the sizes too small for the sum's argument.
    if not all(_holds(rule, reduction, n) for n in range(1, 4 * _MARGIN)):
        raise Unfollowable("the weights round on whole numbers: write floats as fractions")


def _prove_condition(rule: SizeWeighted, condition: Condition, deadline: float) -> None:
    last = N - condition.short
    within = [S >= 1, last == S if condition.last_only else last >= S]

    def quantity() -> Any:
        return condition.quantity(lambda k: rule.inside(N, k), lambda k: rule.outside(N, k), N, S)

    for path in _paths(quantity, within, deadline):
        region = Region([*within, *path.conditions], deadline)
        if not region.shows(expression(path.result), condition.sign):
            raise Unfollowable(f"{condition.text} could not be shown for every n and s")


def _prove_sum(rule: SizeWeighted, deadline: float) -> None:
    def summand(size: Any, *within: Claim) -> Any:
        def code() -> Any:
            return binomial(N - 1, size - 1) * rule.inside(N, size)

        paths = list(_paths(code, [N > 2 * _MARGIN, *within], deadline))
        if len(paths) > 1:
            raise Unfollowable("the weights have too many special cases to be summed")
        return expression(paths[0].result)

    ends = [summand(size) for k in range(_MARGIN) for size in (term(k + 1), N - k)]
    middle = algebra.middle_sum(summand(S, S > _MARGIN, S <= N - _MARGIN), _MARGIN)
    if algebra.rational(sum(ends) + middle - 1) != 0:
        raise Unfollowable(f"{SUMS_TO_ONE} could not be shown for every n")


def _paths(code: Callable[[], Any], within: Sequence[Claim], deadline: float) -> Iterator[Path]:
    """The branches of the weights' code over the whole numbers `within` some bounds."""

    def search(conditions: list[Claim]) -> Valuation | None:
        region, last = Region([*within, *conditions], deadline), conditions[-1]
        if is_linear(last):
            return region.point()
        # Anything else must go the same way throughout, as a check for division by zero does.
        usual = not_(last)
        if isinstance(usual, Comparison) and region.shows(expression(usual.difference), usual.sign):
            return None
        raise Unfollowable("the weights may divide by 0, or branch on a product or a factorial")

    def run() -> Any:
        with symbolic_builtins():
            return term(code())

    for path in explore(run, eager=True, witness=search([True]), search=search):
        if path.error:
            raise Unfollowable(
                f"the weights raise {type(path.error).__name__} on symbols or for some n: "
                "use arithmetic, `if`, and `factorial` and `binomial` from shapley.rules"
            )
        yield path


def _holds(rule: SizeWeighted, reduction: Reduction, n: int) -> bool:
    a = cache(lambda s: constant(rule.inside(Count(n), Count(s))))
    b = cache(lambda s: constant(rule.outside(Count(n), Count(s))))
    for condition in reduction.conditions:
        sizes = range(1, n - condition.short + 1)
        for s in sizes[-1:] if condition.last_only else sizes:
            if not COMPARISONS[condition.sign](condition.quantity(a, b, n, s), 0):
                return False
    return not reduction.sums_to_one or sum(comb(n - 1, s) * a(s + 1) for s in range(n)) == 1


def first_failure(prover: Prover, axiom: Axiom, deadline: float) -> int | None:
    """The fewest players for which the weights fail the axiom's conditions, if that is found."""
    if type(rule := prover.rule) is not SizeWeighted or axiom not in REDUCTIONS:
        return None
    for n in takewhile(lambda _: time.monotonic() < deadline, range(1, _LARGEST_SCANNED + 1)):
        try:
            observe(rule, unanimity_game(n, [1]))
        except UndefinedError:
            if prover.domain is all_games:
                raise
            return None  # The domain may have no games of this size.
        if not _holds(rule, REDUCTIONS[axiom], n):
            return n
    return None


def counterexample(prover: Prover, axiom: Axiom, n: int, deadline: float) -> Violation | None:
    """From the general engine, or for many players from the unanimity games, which span all."""
    if n <= _LARGEST_SOLVED:
        try:
            return prover.refute(axiom, n, deadline)
        except Unfollowable:
            return None
    if axiom.named(Kind.GAME) != ["v"] or prover.domain is not all_games:
        return None
    evaluator = Evaluator(prover.rule)
    for v in (unanimity_game(n, range(1, size + 1)) for size in range(1, n + 1)):
        for chosen in choices(
            {k: x for k, x in axiom.parameters.items() if x is Kind.PLAYER}, v.roster
        ):
            if breach := evaluator.breach(axiom, {"v": v} | chosen):
                return describe(breach)
    return None
