"""A correct rule is proved however it is written, and each style can still be refuted."""

import builtins
from fractions import Fraction
from pathlib import Path

import pytest

from axioms import check
from shapley import Game, rules, shapley_value
from shapley.loading import lookup

STYLES = lookup(f"{Path(__file__).with_name('shapley_styles.py')}:STYLES", {}, "table")


@pytest.mark.parametrize("name", STYLES)
def test_youngs_axioms_are_proved(name):
    *young, other = check(
        STYLES[name], ["efficiency", "symmetry", "marginality", "nullifying-player"], players=4
    )
    assert [(v.status, v.players) for v in young] == [("proved", 4)] * 3, list(map(str, young))
    assert (other.status, other.players) == ("refuted", 2)


@pytest.mark.parametrize("name", STYLES)
def test_the_style_is_the_shapley_value(name):
    v = Game.from_array([0, 3, -1, 7, 2, 2, 11, 4])
    assert rules.pay(STYLES[name], v) == pytest.approx(dict(shapley_value(v)))


def test_a_function_without_source_is_proved():
    namespace = {}
    exec(
        "def equal(v): return [float(v(v.players)) / len(v.players) for _ in v.players]", namespace
    )
    assert check(namespace["equal"], "efficiency", players=3).status == "proved"


def test_nothing_is_patched_while_a_rule_runs():
    from axioms.verification.symbolic import Prover

    def watched():
        return builtins.max, builtins.float, vars(Fraction)["__new__"], Game.__hash__

    seen = []

    class Spy(rules.Rule):
        def __replica__(self, replicate):
            return self

    spy = Spy(lambda v: [seen.append(watched()) or 0])
    Prover(lambda v: spy(v)).summary(Game.from_array([0, 1]).roster)
    assert set(seen) == {watched()}


def test_a_verdict_shows_the_formula_that_was_proved(cli):
    Path("mine.py").write_text(
        "def rule(v):\n"
        "    whole = v(v.players)\n"
        "    return [whole / len(v.players) if whole > 3 else v([i]) for i in v.players]\n"
    )
    arguments = "check", "mine.py:rule", "symmetry", "--players", 2, "--formula"
    assert "If v(1+2) > 3:" in cli(*arguments).out
    assert sorted(cli(*arguments, "--json").json["formula"]["2"], key=str) == [
        {"if": ["v(1+2) > 3"], "payoffs": ["φ_1(v) = 1/2 v(1+2)", "φ_2(v) = 1/2 v(1+2)"]},
        {"if": ["v(1+2) ≤ 3"], "payoffs": ["φ_1(v) = v(1)", "φ_2(v) = v(2)"]},
    ]
    assert "φ_1(v) = v(1)" in str(check("shapley", "efficiency", players=1).formula)
    assert check("banzhaf", "efficiency").formula is None
