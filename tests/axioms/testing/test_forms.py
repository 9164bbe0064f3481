import numpy as np
import pytest
from hypothesis import given

from axioms.strategies import games
from axioms.testing import as_batch, as_function, as_model, as_table
from shapley import Game, InputError


@given(games(baseline=True))
def test_every_form_is_the_same_game(v):
    worths = list(map(float, v.worths()))
    rows = np.array([[i in S for i in v.players] for S in v.coalitions()])
    assert as_table(v).tolist() == as_batch(v)(rows).tolist() == worths
    assert list(map(as_function(v), v.coalitions())) == worths
    for encoding in [None, (0, 1), (1.7e9 + 3600, 1.7e9)]:
        model, x, background = as_model(v, encoding)
        assert model(np.where(rows, x, background)).tolist() == worths


def test_a_batch_needs_no_table():
    worths = as_batch(Game.from_dividends({(1,): 2, (9, 1000): 5}, 1000))
    assert worths([np.ones(1000), np.arange(1000) < 999, np.arange(1000) > 0]).tolist() == [7, 2, 5]


def test_misuse_is_refused(lion):
    with pytest.raises(InputError, match="3 players"):
        as_batch(lion)(np.ones((3, 2)))
    with pytest.raises(InputError, match="two different values"):
        as_model(lion, (1, 1))
