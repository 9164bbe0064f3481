"""A baseline that comes with the payoffs is audited with them."""

import random

import numpy as np
import pytest

from axioms.testing import as_table, assert_agrees, audit
from shapley import Game, shapley_value


class Attribution(dict):
    def __init__(self, v, baseline):
        super().__init__(shapley_value(v))
        self.baseline = baseline


def wrong_baseline(v):
    return shapley_value(v.less_baseline())


def test_payoffs_and_a_baseline_that_do_not_add_up_fail():
    report = audit(wrong_baseline, max_players=2)
    (outcome,) = report.failures
    assert (outcome.name, outcome.detail) == ("value-baseline", "it reports the baseline 0, not 1")
    assert "do not add up" in " ".join(str(report).split())
    assert outcome.to_json()["wrong_baseline"] == "0"
    pasted = {"wrong_baseline": wrong_baseline}
    exec(outcome.failure.test, pasted)
    with pytest.raises(AssertionError, match="baseline 0"):
        pasted["test_value_baseline"]()


@pytest.mark.parametrize(
    ("implementation", "contract"),
    [
        (lambda v: dict(wrong_baseline(v)), {}),
        (lambda v: Attribution(v, None), {}),
        (lambda v: Attribution(v, np.float32(v.baseline / 3) * 3), {}),
        (lambda v: shapley_value(Game.from_array(as_table(v), v.players)), {}),
        (lambda v: Attribution(v, v.baseline + random.choice([-1, 1])), {"sampled": True}),
    ],
)
def test_a_right_baseline_or_none_raises_no_alarm(checks, implementation, contract):
    outcome = checks(implementation, max_players=2, **contract)["value-baseline"].run()
    assert outcome.status == "passed"


def test_code_for_games_without_a_baseline_may_report_0():
    assert audit(wrong_baseline, baseline=False, max_players=2)


@pytest.mark.parametrize(
    ("baseline", "contract", "phrase"),
    [
        (100, {}, "baseline 100, not 20"),
        (0, {"sampled": True}, "baseline 0, not 20"),
        (float("nan"), {}, "no finite baseline"),
    ],
)
def test_any_object_may_report_a_wrong_baseline(lion, baseline, contract, phrase):
    with pytest.raises(AssertionError, match=phrase):
        assert_agrees(lambda v: Attribution(v, baseline), lion, **contract)


def test_a_player_named_baseline_is_no_baseline():
    series = pytest.importorskip("pandas").Series
    v = Game.from_array([1, 2, 4], ["baseline", "dose"])
    assert assert_agrees(lambda v: series(dict(shapley_value(v))), v) is None
