"""Rules and axioms put together from many styles of Python, and held to brute force.

Brute force runs the generated code on every game of a grid, and imports nothing that reasons.
The plain runs that precede a proof are switched off, so that the symbolic engine answers alone.
"""

import itertools
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from axioms.counterexamples.evaluation import UndefinedError
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.verification import crosscheck
from axioms.verification.symbolic import Prover
from shapley import Game, InputError
from shapley.budget import Budget

PREAMBLE = """
import functools, math, statistics, time
from fractions import Fraction
import numpy as np
from axioms import *
"""
GRID = [Fraction(x) for x in ("-1", "0", "1/2", "1", "3/10", "13")]
GAMES = [
    Game.from_array([0, *worths]) for n in (1, 3) for worths in itertools.product(GRID, repeat=n)
]

NUMBERS = [
    *("{}", "{}", "{}", "float({})", "Fraction({})", "0.1 * {} * 10", "max({}, 0) + min(0, {})"),
    *("statistics.mean([{}, {}])", "math.fsum([{}])", "np.array([{}])[0]", "np.sum([{}, 0])"),
    *("math.floor({}) + {} % 1", "round({}) / 1 + ({} - round({}))", "sorted([{}, 99999])[0]"),
]
"""Each is the number itself, but for its type and for rounding."""
TESTS = [
    *("{} == 13", "{} > 0.3", "{} >= Fraction(3, 10)", "{} * 10 == 3", "int({}) == 13", "not {}"),
    *("isinstance({}, float)", "math.isclose({}, 13)", "{} in (13, -1)", "type({}) is int"),
]
BODIES = [
    "return [{share} + {extra} for i in N]",
    "return {{i: {share} + {extra} for i in reversed(N)}}",
    "x = np.zeros(len(N))\n    for k, i in enumerate(N): x[k] += {share} + {extra}\n    return x",
    "x = np.array([max(0, {extra}) for i in N])\n"
    "    for k, i in enumerate(N): x[k] += {share}\n    return x",
    "try:\n        bump = [0, 0, 1][{extra} * 2]\n    except Exception:\n        bump = 0\n"
    "    return [{share} + bump for i in N]",
    "match {extra} > 0:\n        case True: return [{share} + 1 for i in N]\n"
    "    return [{share} for i in N]",
    "print(f'{{v(N)}}')\n    LOG.append(time.time())\n    return [{share} + {extra} for i in N]",
    "MEMO.setdefault(len(N), {extra})\n    return [{share} + MEMO[len(N)] for i in N]",
]
DEMANDS = [
    "sum(phi(v).values()) == {whole}",
    "phi(v)[i] == {whole} / len(N)",
    "phi(v)[i] / v([i]) == {whole} / len(N) / v([i])",
    "phi(v)[i] >= v([i]) - 14",
    "phi(v)[i] <= 6",
]
JOINS = [
    "return implies({test}, {demand})",
    "return not ({test}) or {demand}",
    "return all([{other}, not ({test}) or {demand}])",
    "return all_of([{other}, implies({test}, {demand})])",
    "return ({demand}) if ({test}) is True else {other}",
    "return [True, {demand}][{test}]",
    "return ({test}) <= ({demand})",
    "match {test}:\n        case True: return {demand}\n    return {other}",
]


def number(rng, text):
    return "(" + rng.choice(NUMBERS).replace("{}", f"({text})") + ")"


def condition(rng):
    return rng.choice(TESTS).format(number(rng, rng.choice(["v(N)", "v([1])", "v([1]) - v(N)"])))


def defined(source, name):
    namespace = {"LOG": [], "MEMO": {}}
    exec(PREAMBLE + source, namespace)
    return namespace[name]


def rule_source(rng):
    extra = rng.choice(["0", f"int({condition(rng)} and {condition(rng)})"])
    body = rng.choice(BODIES).format(share=number(rng, "v(N) / len(N)"), extra=extra)
    return f"def rule(v):\n    N = v.players\n    {body}\n"


def axiom_source(rng):
    demand, other = (x.format(whole="v(N)") for x in rng.sample(DEMANDS, 2))
    exact_test = rng.choice([*TESTS[:3], "{} == v(N)", "{} != 0"]).format("v([i])")
    body = rng.choice(JOINS).format(test=exact_test, demand=demand, other=other)
    return f"def claim(phi: Rule, v: Game, i: Player):\n    N = v.players\n    {body}\n"


def decide(rule, axiom):
    prover = Prover(rule)
    try:
        for n in (1, 2):
            if violation := prover.refute(axiom, n, Budget(1)):
                return violation
    except (Unfollowable, UndefinedError, InputError):
        return "open"
    return "proved"


def is_inefficient(rule, v):
    paid = rule(v)
    return abs(sum(paid.values() if isinstance(paid, dict) else paid) - v(v.players)) > 1e-9


@pytest.fixture(autouse=True)
def symbolic_engine_alone(monkeypatch):
    monkeypatch.setattr(crosscheck, "failures", lambda *_: ())


@pytest.mark.parametrize("seed", range(3))
def test_generated_rules(seed):
    from axioms import efficiency

    rng, answers = Random(seed), Counter()
    for source in (rule_source(rng) for _ in range(50)):
        answer = decide(rule := defined(source, "rule"), efficiency)
        answers[answer if isinstance(answer, str) else "refuted"] += 1
        if answer == "proved":
            for games in (GAMES, GAMES[::-1]):
                fresh = defined(source, "rule")
                assert not any(is_inefficient(fresh, v) for v in games), source
        elif answer != "open":
            assert is_inefficient(rule, answer.games["v"]), source
    assert answers["proved"] >= 10
    assert answers["refuted"] >= 1
    assert answers["open"] >= 5


def breaks(claim, v, i):
    try:
        return not claim(lambda u: dict.fromkeys(u.players, u(u.players) / len(u.players)), v, i)
    except ZeroDivisionError:
        return None


@pytest.mark.parametrize("seed", range(2))
def test_generated_axioms(seed):
    from shapley.rules import equal_division

    rng, answers = Random(seed), Counter()
    for source in (axiom_source(rng) for _ in range(50)):
        answer = decide(equal_division, Axiom(claim := defined(source, "claim")))
        answers[answer if isinstance(answer, str) else "refuted"] += 1
        if answer == "proved":
            assert not any(breaks(claim, v, i) for v in GAMES for i in v.players), source
        elif answer != "open":
            assert breaks(claim, answer.games["v"], answer.arguments["i"]) is not False, source
    assert answers["proved"] >= 5
    assert answers["refuted"] >= 5
