from fractions import Fraction as F
from itertools import permutations
from math import factorial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapley import Game, InputError, classic, rules, shapley_value, unanimity_game
from shapley.errors import OutsideDomainError
from shapley.files.json_game import game_from_json

FACTORIES = {
    "weighted-shapley": rules.weighted_shapley,
    "owen": rules.owen,
    "myerson": rules.myerson,
}


def games(worths=st.integers(-9, 9), most=5):  # noqa: B008
    tables = st.integers(1, most).flatmap(lambda n: st.lists(worths, min_size=2**n, max_size=2**n))
    return tables.map(Game.from_array)


def test_published_payoffs(cases):
    for case in cases("payoffs.json"):
        name = case["rule"]
        rule = FACTORIES[name](case["argument"]) if "argument" in case else rules.find(name)
        assert rule(game_from_json(case["game"])).to_json()["payoffs"] == case["payoffs"], case[
            "id"
        ]


@given(games())
def test_weights_agree_with_the_definitions(game):
    v, N, n = game.less_baseline(), game.players, len(game.players)

    def topped_up(claims):
        return {i: claims[i] + (v(N) - sum(claims.values())) / n for i in N}

    alone, last = {i: v([i]) for i in N}, {i: v.marginal(i, N) for i in N}
    assert rules.stand_alone(game) == alone
    assert rules.leave_one_out(game) == last
    assert rules.equal_surplus(game) == topped_up(alone)
    assert rules.ensc(game) == topped_up(last)
    assert rules.equal_division(game) == topped_up(dict.fromkeys(N, 0))
    for i in N:
        assert rules.banzhaf(game)[i] * 2 ** (n - 1) == sum(v.marginals(i).worths())
        assert rules.solidarity(game)[i] == sum(
            F(factorial(n - len(S)) * factorial(len(S) - 1), factorial(n) * len(S))
            * sum(v.marginal(k, S) for k in S)
            for S in v.coalitions()
            if i in S
        )


@given(games())
def test_least_squares_leave_every_player_the_same_sum_of_excesses(game):
    v, x = game.less_baseline(), rules.least_square_prenucleolus(game)
    sums = {sum(v(S) - sum(x[j] for j in S) for S in v.coalitions() if i in S) for i in x}
    assert len(sums) == 1
    assert sum(x.values()) == v(v.players)


@given(games(most=4))
def test_structured_rules_reduce_to_shapley_without_structure(v):
    N = v.players
    assert rules.weighted_shapley(dict.fromkeys(N, 0.1))(v) == shapley_value(v)
    assert rules.owen([N])(v) == rules.owen([[i] for i in N])(v) == shapley_value(v)
    assert rules.myerson(permutations(N, 2))(v) == shapley_value(v)
    assert rules.myerson([])(v) == rules.stand_alone(v)


def test_structured_rules():
    u = unanimity_game("abc", "abc")
    assert rules.owen([["a", "b"], ["c"]])(u) == {"a": F(1, 4), "b": F(1, 4), "c": F(1, 2)}
    assert rules.find("weighted-shapley")(u) == {"a": F(1, 6), "b": F(2, 6), "c": F(3, 6)}
    assert rules.find("weighted-shapley")(unanimity_game([3, 1], [3, 1]))[3] == F(3, 4)
    line = rules.myerson([("a", "b"), ("b", "c")])
    assert line(unanimity_game("abc", "ac")) == dict.fromkeys("abc", F(1, 3))


@pytest.mark.parametrize(
    "rule",
    [
        rules.owen([["a", "B"]]),
        rules.weighted_shapley({"a": 1, "B": 2}),
        rules.myerson([("a", "B")]),
        rules.semivalue([1]),
    ],
)
def test_a_structure_that_does_not_fit_the_game_is_refused(rule):
    with pytest.raises(OutsideDomainError):
        rule(unanimity_game("ab", "ab"))


@pytest.mark.parametrize("name", ["proportional", "normalized-banzhaf", "tau", "nucleolus"])
def test_partial_rules_say_when_they_are_not_defined(name):
    v = Game.from_array([0, 1, -1, 0] if name[0] in "pn" and name != "nucleolus" else [0, 1, 1, 0])
    with pytest.raises(OutsideDomainError):
        rules.find(name)(v)


@pytest.mark.parametrize(
    ("estate", "awards"), [(100, [F(100, 3)] * 3), (200, [50, 75, 75]), (300, [50, 100, 150])]
)
def test_the_nucleolus_is_the_talmud_rule(estate, awards):
    assert list(rules.nucleolus(classic.bankruptcy(estate, [100, 200, 300])).values()) == awards


@given(games(st.integers(-2, 2)) | games(st.fractions(-(10**20), 10**20), most=3), st.data())
def test_kohlberg_accepts_the_prenucleolus_and_nothing_near_it(v, data):
    x = list(rules.prenucleolus(v).values())
    assert rules.kohlberg(v, x)
    i, j = (data.draw(st.integers(0, len(x) - 1)) for _ in range(2))
    x[i] += F(1, 1000)
    x[j] -= F(1, 1000) * (i != j)
    assert not rules.kohlberg(v, x)


@given(games(st.integers(-3, 3), most=4), st.data())
def test_no_nearby_imputation_has_smaller_sorted_excesses(game, data):
    v = game.less_baseline()
    v += unanimity_game(v.players, v.players) * max(0, sum(map(v, v.players)) - v(v.players))

    def complaints(x):
        return sorted((v(S) - sum(x[i] for i in S) for S in v.coalitions()), reverse=True)

    x = rules.nucleolus(v)
    push = {i: F(data.draw(st.integers(-2, 2)), 50) for i in x}
    y = {i: x[i] + push[i] - sum(push.values()) / len(x) for i in x}
    assert all(x[i] >= v(i) for i in x)
    assert complaints(x) <= complaints(y) or any(y[i] < v(i) for i in y)


def test_classic_games():
    assert shapley_value(classic.glove("l", "rs")) == {"l": F(2, 3), "r": F(1, 6), "s": F(1, 6)}
    assert list(shapley_value(classic.airport([12, 18, 30])).values()) == [4, 7, 19]
    council = shapley_value(classic.EXAMPLES["security-council"]())
    assert (council["France"], council["elected1"]) == (F(421, 2145), F(4, 2145))
    college = classic.EXAMPLES["electoral-college"]()
    assert (len(college.players), sum(college.representation.weights)) == (51, 538)
    assert sum(shapley_value(college).values()) == 1


def test_a_rule_may_answer_by_label_or_in_order(lion):
    expected = {"colour": 1, "ears": 2, "whiskers": 3}
    backwards = dict(reversed(expected.items()))
    for answer in ([1, 2, 3.0], backwards, pd.Series(backwards), pd.Series([1, 2, 3])):
        assert rules.pay(lambda v, answer=answer: answer, lion) == expected
    for answer in ([1, 2], {"colour": 1}, None, {1, 2, 3}, [1, 2, float("nan")], "123"):
        with pytest.raises(InputError):
            rules.pay(lambda v, answer=answer: answer, lion)


def test_weights_and_amounts_are_not_read_from_keys_or_through_a_mask(lion):
    with pytest.raises(InputError, match="go by position"):
        rules.semivalue({0: 1, 1: 0, 2: 0})
    with pytest.raises(InputError, match="not a number"):
        lion.shift(np.ma.masked)
