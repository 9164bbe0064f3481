import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from proofs import derive, verify
from shapley import Game, reference, shapley_value
from shapley.errors import LimitError
from shapley.representations.dense import Representation
from shapley.representations.sparse import Sparse


def test_the_lion_without_the_formula(lion, monkeypatch):
    for representation in (Representation, Sparse):
        monkeypatch.setattr(representation, "size_weighted", None)
    derivation = derive(lion)
    assert derivation.payoffs.baseline == 20
    assert derivation.payoffs == {"colour": 30, "ears": -5, "whiskers": 55}
    on_the_way = Game.from_dividends(
        {"colour": 30, "colour+whiskers": -20, lion.players: 30}, lion.players
    )
    assert derivation.stages[-1].simpler["colour"].game == on_the_way
    assert len(derivation.stages) == len({stage.game for stage in derivation.stages}) == 7


@given(
    st.integers(1, 5).flatmap(
        lambda n: st.tuples(
            st.just(n),
            st.dictionaries(
                st.frozensets(st.integers(1, n)), st.fractions(-3, 3, max_denominator=3)
            ),
        )
    )
)
def test_the_axioms_force_the_shapley_value(drawn):
    v = Game.from_dividends(drawn[1], drawn[0])
    derivation = derive(v)
    assert derivation.payoffs == reference.subset_formula(v)
    assert len(derivation.stages) <= 2 ** len(v.players) + 1
    for stage in derivation.stages:
        assert all(simpler.complexity < stage.complexity for simpler in stage.simpler.values())


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_symbolic_dividends_prove_uniqueness_for_a_size(n):
    derivation = derive(players=n)
    assert derivation.general
    assert len(derivation.payoffs[1].free_symbols) == 2 ** (n - 1)
    assert "any game" in str(verify(derivation.certificate))


def test_a_wrong_formula_would_be_noticed(monkeypatch):
    monkeypatch.setattr("proofs.teaching.derivation.shapley_value", lambda v: shapley_value(2 * v))
    with pytest.raises(AssertionError):
        derive(players=2)


def test_a_game_with_a_few_symbols_is_not_any_game():
    a = sympy.Symbol("a")
    derivation = derive(Game.from_array([0, a, a, 4 * a + 1]))
    assert derivation.payoffs[1] == 2 * a + sympy.Rational(1, 2)
    assert "any game" not in str(verify(derivation.certificate))


def test_many_players_with_few_dividends():
    v = Game.from_dividends({(1, 2): 3, tuple(range(2, 61)): 59}, 60)
    assert derive(v).payoffs == shapley_value(v)


def test_too_large_an_induction_is_refused():
    with pytest.raises(LimitError):
        derive(Game.from_array([k**k % 1009 for k in range(2**13)]))
