import math
import signal
import time
from itertools import count
from types import SimpleNamespace

import pytest

from axioms.testing import audit, reach
from axioms.testing.subject import Subject
from axioms.testing.watchdog import Timeout, time_limit
from shapley import shapley_value


@pytest.mark.parametrize(
    ("seconds", "largest"),
    [(lambda n: 2e-5 * math.factorial(n), 8), (lambda n: 1e-5 * n * 2**n, 12), (lambda n: 2, 12)],
)
def test_the_climb_ends_before_a_long_step(monkeypatch, seconds, largest):
    spent = []

    def slow(v):
        spent.append(seconds(len(v.players)))
        return shapley_value(v)

    clock = SimpleNamespace(perf_counter=lambda: sum(spent), process_time=lambda: sum(spent))
    monkeypatch.setattr(reach, "time", clock)
    assert max(reach.Reach(Subject(slow, {})).small()) == largest
    assert max(spent) <= 3


@pytest.mark.parametrize("name", ["table", "every_subset"])
def test_large_games_spare_code_that_lists_coalitions(named, checks, name):
    outcome = checks(named(name))["value-many-players"].run()
    assert (outcome.status, outcome.cases) == ("skipped", 0)


def test_sound_code_without_a_table_gets_a_thousand_players(named, checks):
    outcome = checks(named("split_dividends"))["value-many-players"].run()
    assert (outcome.status, outcome.players) == ("passed", 1000)


def test_a_refusal_fails_only_below_the_declared_size(named, checks):
    outcome = checks(named("up_to_ten"))["value-every-size"].run()
    assert (outcome.status, outcome.players) == ("passed", 10)
    outcome = checks(named("up_to_ten"), max_players=11)["value-every-size"].run()
    assert (outcome.status, outcome.players) == ("failed", 11)


@pytest.mark.parametrize(
    "mishap",
    [lambda v: [0] * 9, lambda v: [math.nan] * 10, lambda v: math.log(0), lambda v: v([0])],
)
def test_a_crash_is_no_refusal(checks, mishap):
    def fragile(v):
        return mishap(v) if len(v.players) > 9 else shapley_value(v)

    outcome = checks(fragile)["value-every-size"].run()
    assert (outcome.players, outcome.passed) == (10, False)


def test_a_hang_fails_once():
    def stubborn(v):
        while len(v.players) == 3:
            try:
                time.sleep(1)
            except Exception:
                continue
        return shapley_value(v)

    report = audit(stubborn, timeout=0.5)
    assert [(c.players, "no answer within 0.5 s" in c.detail) for c in report.failures] == [
        (3, True)
    ]


def test_an_outer_time_limit_survives():
    before = signal.getsignal(signal.SIGALRM)
    with pytest.raises(Timeout, match=r"0\.05 s"), time_limit(0.05):
        with time_limit(100):
            pass
        for _ in count():
            pass
    assert signal.getsignal(signal.SIGALRM) == before
