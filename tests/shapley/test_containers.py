"""What has labels is read by label or refused, and what is masked is missing."""

from fractions import Fraction

import numpy as np
import pytest

from axioms import additive, in_core
from shapley import Game, InputError, Payoffs, classic, rules
from shapley.data import explain

pd = pytest.importorskip("pandas")

V = Game.from_array([0, 1, 3, 10])
NUCLEOLUS = {2: 6, 1: 4}  # Out of order, and its keys would pass for amounts.
MASKED = np.ma.array([0, 1, 2, 10], mask=[0, 0, 1, 0])


@pytest.fixture(params=[dict, pd.Series])
def labelled(request):
    return request.param


def test_payoffs_are_read_by_player(labelled):
    x = labelled(NUCLEOLUS)
    assert Payoffs(V, x) == rules.Rule(lambda v: x)(V) == rules.pay(lambda v: x, V) == NUCLEOLUS
    assert rules.amounts(x, V) == [4, 6]
    assert rules.kohlberg(V, x) and not rules.kohlberg(V, labelled({2: 4, 1: 6}))
    assert in_core(V, labelled({2: 9, 1: 1})) and not in_core(V, labelled({2: 1, 1: 9}))
    assert additive(x)(2) == 6


def test_payoffs_without_labels_go_by_position():
    for x in ([4, 6], np.array([4.0, 6.0]), pd.Series([4, 6]), np.ma.array([4, 6])):
        assert Payoffs(V, x) == NUCLEOLUS and rules.kohlberg(V, x) and in_core(V, x)


@pytest.mark.parametrize("read", [Payoffs, rules.kohlberg, in_core])
@pytest.mark.parametrize("x", [{"a": 4, "b": 6}, {1: 10}, [4, 6, 0], {4, 6}, "46"], ids=str)
def test_payoffs_for_other_players_are_refused(read, x):
    with pytest.raises(InputError, match="payoff"):
        read(V, x)


def test_the_classics_read_amounts_by_player(labelled):
    amounts = labelled({"b": 30, "a": 10})
    assert classic.airport(amounts)("a") == 10
    assert classic.bankruptcy(20, amounts)("b") == 10
    assert classic.weighted_voting(20, amounts, ["a", "b"]).worths() == [0, 0, 1, 1]
    assert rules.weighted_shapley(labelled({2: 2, 1: 1}))(V) == {1: 3, 2: 7}


def test_a_series_with_made_up_labels_is_a_list():
    assert classic.airport(pd.Series([5, 7])) == classic.airport([5, 7])
    assert Game.from_array(pd.Series([0, 1, 3, 10])) == V


def test_worths_and_dividends_are_read_by_coalition(labelled):
    assert Game.from_mapping(labelled({"a+b": 10, "a": 1, "b": 3})).worths() == V.worths()
    assert Game.from_dividends(labelled({"players": 1, "players+b": 2}))("players+b") == 3


@pytest.mark.parametrize(
    ("build", "phrase"),
    [
        (lambda: Game.from_array({0: 0, 1: 5, 2: 5, 3: 20}), "go by position"),
        (lambda: Game.from_array(pd.Series([0, 9, 1, 5]).sort_values()), "go by position"),
        (lambda: Game.from_array(pd.Series({"a+b": 9, "a": 1, "b": 5})), "go by position"),
        (lambda: Game.from_array({1, 2, 3}), "must be a list"),
        (lambda: Game.from_mapping([1, 2, 3]), "must be a mapping"),
        (lambda: additive([1, 0]), "must be a mapping"),
        (lambda: classic.airport(pd.Series([1, 2], ["a", "a"])), "label twice"),
        (lambda: classic.weighted_voting(2, {"a": 1, "b": 1}, ["a", "c"]), "unknown player 'b'"),
        (lambda: rules.owen({"a": "left", "b": "left"}), "list of unions"),
        (lambda: rules.myerson({"ab": ["cd"]}), "list of links"),
        (lambda: rules.myerson([(1, 2, 3)]), "two players"),
        (lambda: explain({"a": [1], "y": [1]}, "y", 1, bins={"a": {0: 5}}), "list of edges"),
    ],
)
def test_keys_are_never_taken_for_values(build, phrase):
    with pytest.raises(InputError, match=phrase):
        build()


def test_the_rows_of_a_table_may_have_labels():
    frame = pd.DataFrame({"a": [0, 0, 1], "y": [1, 2, 6]}, index=[7, 5, 6])
    for table in (frame.to_dict(), [row for _, row in frame.iterrows()]):
        assert explain(table, "y", 3).payoffs == {"a": 3}
    assert explain(frame[["a"]], frame["y"].to_dict(), 3).payoffs == {"a": 3}
    with pytest.raises(InputError, match="align them"):
        explain(frame[["a"]], frame["y"].sort_index(), 3)
    with pytest.raises(InputError, match="no labels"):
        explain([[0], [0], [1]], frame["y"].to_dict(), 3)


def first_column(rows):
    return rows[:, 0]


@pytest.mark.parametrize(
    "build",
    [
        lambda: Game.from_array(MASKED),
        lambda: Game.from_array(MASKED / 2),
        lambda: Game.from_array(list(MASKED)),
        lambda: Game.from_mapping({"a": MASKED[2]}),
        lambda: Game.from_dividends({"a": MASKED[2]}),
        lambda: Game.from_function(2, lambda S: MASKED[len(S)]),
        lambda: classic.airport(MASKED),
        lambda: classic.weighted_voting(3, MASKED),
        lambda: Payoffs(V, MASKED[1:3]),
        lambda: Payoffs(V, {1: MASKED[1], 2: MASKED[2]}),
        lambda: Game.from_model(first_column, MASKED, np.zeros((1, 4))),
        lambda: Game.from_model(first_column, dict(enumerate(MASKED)), np.zeros((1, 4))),
        lambda: Game.from_model(first_column, [1, 1], MASKED.reshape(2, 2)),
        lambda: Game.from_model(first_column, [1, 1], list(MASKED.reshape(2, 2))),
        lambda: Game.from_model(lambda rows: np.ma.log(rows[:, 0]), [1], [[0]]),
    ],
)
def test_a_masked_number_is_not_used(build):
    with pytest.raises(InputError, match=r"missing|masked|None is not a number"):
        build()


def test_a_mask_that_hides_nothing_changes_nothing():
    assert Game.from_array(np.ma.array([0, 1, 3, 10], mask=False)) == V
    assert Game.from_model(first_column, np.ma.array([3]), np.ma.array([[1]])).worths() == [1, 3]


ROWS = np.ma.masked_equal([[0, 1], [0, 2], [9, 100], [1, 6], [1, 9]], 9)


@pytest.mark.parametrize(
    ("table", "output"),
    [
        (ROWS, 2),
        (list(ROWS), 2),
        ({1: ROWS[:, 0], 2: ROWS[:, 1]}, 2),
        (ROWS[:, :1], ROWS[:, 1]),
        (ROWS[:, :1], list(ROWS[:, 1])),
        (ROWS.view([("a", ROWS.dtype), ("y", ROWS.dtype)]).ravel(), 2),
    ],
)
def test_a_masked_cell_is_empty(table, output):
    with pytest.raises(InputError, match="empty"):
        explain(table, output, 1)
    assert explain(table, output, 1, empty="drop").payoffs == {1: Fraction(-3, 2)}
