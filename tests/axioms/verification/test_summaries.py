"""Random branching rules do the same on unknown worths as on real ones."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from axioms import AXIOMS, any_of, check
from axioms.declarations import declared_domain, specification
from axioms.logic import smt
from axioms.logic.context import Unfollowable
from axioms.logic.terms import Variable, unknown
from axioms.logic.valuation import Valuation
from axioms.verification.symbolic import Prover
from shapley import Game, rules
from shapley.budget import Budget
from shapley.players import Roster

COMPARE = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
UNARY = [abs, operator.neg, round, math.floor, math.ceil, lambda x: x * Fraction(2, 3), bool]
BINARY = [
    operator.add,
    operator.sub,
    lambda a, b: max(a, b),
    lambda a, b: min([a, b]),
    lambda a, b: sorted([a, b, 1])[1],
]


def _grow(smaller):
    def unary(f, a):
        return lambda v: f(a(v))

    def binary(f, a, b):
        return lambda v: f(a(v), b(v))

    def branch(f, a, b, c, d):
        return lambda v: c(v) if f(a(v), b(v)) else d(v)

    return (
        st.builds(unary, st.sampled_from(UNARY), smaller)
        | st.builds(binary, st.sampled_from(BINARY), smaller, smaller)
        | st.builds(branch, st.sampled_from(COMPARE), *[smaller] * 4)
    )


worths = st.sampled_from([(1,), (2,), (1, 2)]).map(lambda S: lambda v: v(S))
constants = st.integers(-2, 2).map(lambda c: lambda v: c)
amounts = st.recursive(worths | worths | constants, _grow, max_leaves=7)
numbers = st.integers(-6, 6).map(lambda k: Fraction(k, 2))
tables = st.lists(numbers, min_size=3, max_size=3).map(Game.from_array)


@given(amounts, amounts, st.lists(tables, min_size=6, max_size=6))
def test_a_summary_agrees_with_the_real_rule(first, second, games):
    def rule(v):
        return [first(v), second(v)]

    summary = Prover(rule).summary(Roster.of(2))
    for v in games:
        at = Valuation({Variable("v", mask): x for mask, x in enumerate(v.worths())})
        (branch,) = (b for b in summary.branches if all(map(at.truth, b.conditions)))
        assert list(map(at.value, branch.payoffs)) == rule(v)
        x = [unknown(Variable("x", k)) for k in range(2)]
        paid = smt.solve([summary.relation(v, x)])
        assert list(map(Valuation(paid).value, x)) == rule(v)


@given(amounts, st.lists(tables, min_size=10, max_size=10))
def test_a_proof_is_never_contradicted_by_a_game(amount, games):
    def rule(v):
        return [amount(v), amount(v.permute({1: 2, 2: 1}))]

    axiom = AXIOMS["desirability"]
    try:
        violation = Prover(rule).refute(axiom, 2, Budget(1))
    except Unfollowable:  # z3 does not always finish on rounding, and then nothing is claimed.
        reject()
    if violation:
        assert not axiom.holds(rule, violation.games["v"])
    else:
        assert all(axiom.holds(rule, v) for v in games)


@pytest.mark.parametrize("rule", [rules.nucleolus, rules.prenucleolus])
@given(st.integers(1, 5).flatmap(lambda n: st.lists(numbers, min_size=2**n, max_size=2**n)))
def test_only_the_codes_answer_meets_the_specification(rule, table):
    v = Game.from_array([*table[:-1], table[-1] + 4])
    if not declared_domain(rule) or v in declared_domain(rule):
        claim, paid = specification(rule).claim, rule(v)
        assert claim(v, paid) is True
        x = {i: unknown(Variable("x", i)) for i in v.players}
        assert smt.solve([claim(v, x), any_of(x[i] != paid[i] for i in x)]) is None


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    monkeypatch.setenv("SHAPLEY_START_METHOD", "thread")  # A new interpreter has no patches.
    monkeypatch.setattr(smt.z3.Solver, "check", lambda *_: smt.z3.unknown)
    verdict = check("shapley", "core-selection", players=4, domain="convex", timeout=4)
    assert verdict.status in ("tested", "unknown")
