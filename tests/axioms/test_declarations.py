"""A rule carries its own domain and specification."""

import functools

from axioms import DOMAINS, all_of, check, defined_on, specified_by
from shapley import rules


def even(v, x):
    return all_of(x[i] * len(x) == v(v.players) for i in x)


def by_digits(v):
    whole = v(v.players)
    return [whole.numerator / (whole.denominator * len(v.players))] * len(v.players)


def test_a_specification_stands_in_for_code_that_cannot_be_followed():
    assert check(by_digits, "efficiency", players=2).status == "tested"
    rule = defined_on(DOMAINS["monotone"])(specified_by(even)(by_digits))
    proved, refuted = check(rule, ["efficiency", "null-player"], players=3)
    assert (proved.status, "meets even" in proved.assumptions[0]) == ("proved", True)
    assert (refuted.status, refuted.players) == ("refuted", 2)


def test_a_specification_that_the_code_misses_proves_nothing():
    verdict = check(specified_by(even)(rules.shapley), "efficiency", players=2)
    assert (verdict.status, "is not met" in verdict.reason) == ("tested", True)


def test_a_wrapper_does_not_inherit_a_specification():
    @functools.wraps(specified_by(even)(by_digits))
    def wrapper(v):
        return [x + (v([1]) == 98765) for x in rules.equal_division(v).values()]

    assert check(wrapper, "efficiency").status == "refuted"


def test_a_renamed_rule_keeps_its_facts():
    mine = rules.nucleolus.named("mine")
    assert (mine.domain, mine.specification) == (
        rules.nucleolus.domain,
        rules.nucleolus.specification,
    )
    assert check(mine, "individual-rationality", players=3).status == "proved"
