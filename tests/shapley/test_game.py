import dataclasses
import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapley import Game, InputError, classic, shapley_value, unanimity_game
from shapley.errors import LimitError
from shapley.numbers import exact, exact_text, intended_fraction, parse_number, readable


def test_every_way_to_build_a_game_gives_the_same_game(lion):
    worths = {S: lion(S) for S in lion.coalitions()}
    built = [
        Game.from_mapping(worths),
        Game.from_mapping({"+".join(S): str(x) for S, x in worths.items()}),
        Game.from_array(np.array([20.0, 50, 10, 40, 80, 90, 60, 100]), lion.players),
        Game.from_function(lion.players, worths.get),
        eval(repr(lion)),
        pickle.loads(pickle.dumps(lion)),
        sum([lion / 2, np.float64(0.5) * lion]),
    ]
    assert set(built) == {lion}
    assert {type(v(["ears"])) for v in built} == {F}


def test_a_game_cannot_be_changed():
    table = np.arange(4)
    v = Game.from_array(table)
    table[3] = 99
    v.worths()[3] = 99
    assert v([1, 2]) == 3
    with pytest.raises(dataclasses.FrozenInstanceError):
        v.roster = None


def test_coalitions_as_people_write_them(lion):
    assert lion("ears") == lion(iter(["ears"])) == 10
    assert lion("ears+colour") == lion({"colour", "ears"}) == 40
    assert unanimity_game("abc", "ab")("ba") == 1
    assert Game.from_array([5, 6, 7])(1) == Game.from_array([5, 6, 7])([np.int64(1)]) == 5


def test_games_add_by_label_not_by_position():
    v, w = Game.from_array([0, 1, 0, 0], "ab"), Game.from_array([0, 10, 0, 0], "ba")
    assert (v + w).worths() == [0, 1, 10, 0]


@pytest.mark.parametrize(
    ("build", "phrase"),
    [
        (lambda: Game.from_mapping({("a",): 1, ("a", "b"): 2}), "'b'"),
        (lambda: Game.from_mapping({"a": 1, "b": 1, "a+b": 2, "b+a": 3}), "twice"),
        (lambda: Game.from_mapping({("a",): float("nan")}), "finite"),
        (lambda: Game.from_mapping({("a",): []}), "not a number"),
        (lambda: Game.from_mapping({}), "at least one player"),
        (lambda: Game.from_array([0, 1, 2, 3, 4]), "got 5"),
        (lambda: Game.from_array(np.array([0, np.inf])), "finite"),
        (lambda: Game.from_array(np.zeros((2, 2))), "flat"),
        (lambda: Game.from_array([0, 1], ["a+b"]), "'+'"),
        (lambda: Game.from_array([0, 1, 2, 3], [1, "1"]), "twice"),
        (lambda: Game.from_array([0, 1], order="lex"), "binary"),
        (lambda: Game.from_function(60, len), "limit"),
        (lambda: classic.lion()(["tail"]), "tail"),
        (lambda: classic.lion() + unanimity_game(3, []), "different players"),
        (lambda: classic.lion().permute({"ears": "colour"}), "permutation"),
        (lambda: shapley_value({(): 0}), "Game.from_mapping"),
    ],
)
def test_nothing_is_filled_in_or_guessed(build, phrase):
    with pytest.raises(InputError) as error:
        build()
    assert phrase in str(error.value)


def test_numbers_are_exact():
    assert exact(0.1) != exact("0.1") == exact(Decimal("0.1")) == F(1, 10)
    assert exact(np.float32(0.5)) == exact("5e-1") == exact(" 1/2 ") == F(1, 2)
    for text in ("1e999999999", "1e-999999999", "9" * 20_000):
        with pytest.raises(LimitError):
            parse_number(text)


@given(st.fractions() | st.integers(1, 9).map(lambda k: F(10**5000 + k, 3)))
def test_numbers_survive_being_written(number):
    assert parse_number(exact_text(number)) == number
    shown = readable(number)
    if shown.startswith("≈"):
        assert abs(parse_number(shown[1:]) - number) <= abs(number) / 10**5
    else:
        assert parse_number(shown) == number


@given(st.integers(1, 1000), st.integers(1, 10**6))
def test_a_rounded_simple_fraction_is_recognised(top, bottom):
    assert intended_fraction(top / bottom) == F(top, bottom)
    assert intended_fraction(top / bottom * (1 + 1e-11)) != F(top, bottom)


def test_a_table_of_very_long_numbers_is_refused_before_it_is_built():
    with pytest.raises(LimitError, match="long numbers"):
        Game.from_dividends({(1,): 10**5000}, 24).worths()
