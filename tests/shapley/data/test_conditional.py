"""The game of conditional means, from Python."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapley import Game, InputError, rules
from shapley.data import ANIMALS, explain
from shapley.data.animals import synthetic_animals

OUTPUTS = st.sampled_from(
    [
        st.integers(-(2**63), 2**63 - 1),
        st.floats(allow_nan=False, allow_infinity=False),
        st.fractions(),
        st.integers(0, 1),
    ]
)
FEATURES = st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=1, max_size=30)


@given(FEATURES, OUTPUTS, st.data())
def test_the_game_and_its_values_follow_the_definition(rows, numbers, data):
    outputs = [data.draw(numbers) for _ in rows]
    k = data.draw(st.integers(0, len(rows) - 1))

    def agreeing(S):
        pairs = zip(rows, outputs, strict=True)
        return [Fraction(y) for row, y in pairs if all(row[i - 1] == rows[k][i - 1] for i in S)]

    v = Game.from_function(3, lambda S: sum(agreeing(S)) / len(agreeing(S)))
    result = explain(rows, outputs, k + 1)
    assert result.game == v
    assert all(result.support(S) == len(agreeing(S)) for S in v.coalitions())
    assert result.baseline + sum(result.payoffs.values()) + result.remainder == outputs[k]
    for rule in (rules.shapley, rules.banzhaf, rules.solidarity, rules.consensus):
        assert rule(result.game) == rule(v)


def test_the_animals_are_reproducible_and_give_the_lion(lion):
    text = ANIMALS.read_text()
    scores = [int(line.rpartition(",")[2]) for line in text.splitlines()[1:]]
    assert text == synthetic_animals()
    assert len(scores) == 1000 and 0 <= min(scores) <= max(scores) <= 100
    assert explain(ANIMALS, "danger", 1).game == lion


def test_frames_columns_rows_and_black_boxes_agree(lion):
    frame = pytest.importorskip("pandas").read_csv(ANIMALS)
    records = frame.to_dict("records")
    for table in (frame, frame.convert_dtypes(), frame.to_dict("list"), records, iter(records)):
        assert explain(table, "danger", 1).game == lion
    assert explain(frame.itertuples(index=False), "danger", 1).game == lion
    assert explain(frame, lambda row: row["danger"], 1, drop="danger").game == lion
    assert explain(frame.iloc[:, :3], frame["danger"], 1).game == lion


def test_an_array_has_numbered_columns():
    result = explain(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), lambda x: x[0] + 4 * x[1], 4)
    assert result.payoffs == {1: Fraction(1, 2), 2: 2}


def test_every_kind_of_gap_in_a_frame_is_one_value():
    pandas = pytest.importorskip("pandas")
    cells = pandas.Series([None, float("nan"), pandas.NA, pandas.NaT, " ", "x"], dtype=object)
    frame = pandas.DataFrame({"a": cells, "b": [np.nan, 1] * 3, "y": range(6)})
    result = explain(frame, "y", 1, empty="keep")
    assert (result.support("a"), result.support("b")) == (5, 3)


@pytest.mark.parametrize(
    ("bins", "row", "label", "support"),
    [(4, 1, "0 to 24", 25), (2, 100, "50 to 99", 50), ([65, 18], 19, "18 to 64", 47)],
)
def test_bins(bins, row, label, support):
    result = explain({"age": range(100), "y": range(100)}, "y", row, bins={"age": bins})
    assert (result.instance["age"], result.support("age")) == (label, support)


def test_a_common_value_does_not_swallow_the_other_bins():
    table = {"a": [1] + [2] * 9, "y": range(10)}
    assert explain(table, "y", 1, bins={"a": 2}).support("a") == 1


def test_vast_denominators_are_exact_and_still_print():
    random = np.random.default_rng(0)
    rows = random.random((30_000, 10)) < np.linspace(0.05, 0.3, 10)
    rows[0] = False
    result = explain(rows, random.integers(0, 100, len(rows)), 1)
    assert result.payoffs[1].denominator > 2**2000
    assert result.baseline + sum(result.payoffs.values()) == result.mean
    assert float(result.waterfall.steps[0][1]) == float(result.payoffs[1])


@pytest.mark.parametrize(
    ("table", "output", "options", "phrase"),
    [
        ([], "y", {}, "no rows"),
        (7, "y", {}, "a table is"),
        ([{"a": 1, "y": 1}, {"y": 2}], "y", {}, "row 2"),
        ({"a": [1], "y": [1, 2]}, "y", {}, "differ in length"),
        ({"a": [[1]], "y": [1]}, "y", {}, "single value"),
        ({"a": [1]}, [1, 2], {}, "2 outputs for 1"),
        ({"a": [1], "y": [float("inf")]}, "y", {}, "row 1: column 'y'"),
        ({"a": [1], "y": [1]}, "y", {"features": ["y"]}, "is the output"),
        ({"a": [1], "y": [1]}, "y", {"bins": {"y": 2}}, "no feature"),
        ({"a": [1], "y": [1]}, "y", {"bins": {"a": 1}}, "at least 2"),
        ({"a": [1], "y": [1]}, "y", {"bins": {"a": 2.5}}, "number of bins"),
        ({"a": [1], "y": [1]}, "y", {"empty": "ignore"}, "'ignore'"),
        ({"a": np.arange(200_000) // 2 * 0.5 + np.arange(200_000) % 3}, len, {}, "--bin"),
        (ANIMALS, len, {}, "column's name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(table, output, options, phrase):
    with pytest.raises(InputError, match=phrase):
        explain(table, output, 1, **options)


def test_a_frame_has_no_index_among_its_features(lion):
    frame = pytest.importorskip("pandas").read_csv(ANIMALS)
    assert explain(frame.reset_index(names="Unnamed: 0"), "danger", 1).game == lion
    for table in (frame[:4].reset_index(), frame[:4].itertuples()):
        with pytest.raises(InputError, match=r"(?i)'index'"):
            explain(table, "danger", 1)


def test_markers_are_empty_in_python_too():
    table = {"a": ["x", "NA", -999.0], "y": [1, 2, 6]}
    assert explain(table, "y", 1, empty="drop").baseline == Fraction(7, 2)
    assert explain(table, "y", 1, empty="drop", missing=-999).baseline == Fraction(3, 2)
    assert explain(table, "y", 1, missing=[]).baseline == 3
