"""The three ways in: all checks as pytest tests, all checks at once, and one given game."""

from typing import TYPE_CHECKING, Any

from axioms.catalog import AXIOMS, find_axiom
from axioms.catalog.distribution import core_selection, individual_rationality
from axioms.catalog.domains import all_games
from axioms.catalog.special_players import a_null_player, dummifying_player, nullifying_player
from axioms.language import Axiom
from axioms.testing import families
from axioms.testing.agreement import disagreement
from axioms.testing.checks import AxiomCheck, Check, ValueCheck
from axioms.testing.failure import Failure
from axioms.testing.families import Trial
from axioms.testing.forms import Encoding
from axioms.testing.reach import TABLE_SIZES, Reach
from axioms.testing.report import Report
from axioms.testing.subject import Subject, random_state_kept
from shapley import Game, rules
from shapley.document import Document
from shapley.errors import InputError, quoted
from shapley.progress import Progress, silent

if TYPE_CHECKING:
    import pytest

Implementation = str | rules.RuleFunction

_AXIOMS_OF_RIVALS = (
    a_null_player,
    core_selection,
    dummifying_player,
    individual_rationality,
    nullifying_player,
)


def parametrize_with_checks(
    implementation: Implementation, **contract: Any
) -> "pytest.MarkDecorator":
    """Decorate a test that takes a `check` and calls it. The keywords are those of `Contract`."""
    import pytest

    subject = Subject(implementation, contract)
    checks = _checks(subject, Reach(subject))
    return pytest.mark.parametrize("check", checks, ids=[check.name for check in checks])


def audit(
    implementation: Implementation, *, progress: Progress = silent, **contract: Any
) -> Report:
    """Run every check. The keywords are those of `Contract`.

    >>> audit("banzhaf", max_players=3)["efficiency"].passed
    False
    """
    subject = Subject(implementation, contract)
    reach, terms = Reach(subject), subject.contract
    outcomes = [check.run(progress) for check in _checks(subject, reach)]
    largest = max(outcome.players for outcome in outcomes)
    notes = [f"Games of over {largest} players were left out: {reach.obstacle}."] * bool(
        reach.obstacle
    )
    if subject.domain is not all_games:
        notes.append(f"Only games of the domain {subject.domain.name} were tried.")
    if terms.sampled:
        notes.append(
            f"The false-alarm rate is at most {terms.false_alarm_rate:g}, if no estimate is off by "
            "more than the range of the marginal contributions. "
            f"Bias was looked for in games of up to {terms.max_players or TABLE_SIZES[-1]} players."
        )
    return Report(subject.name, rules.name_of(subject.rule), terms.seed, outcomes, notes)


def assert_agrees(
    implementation: Implementation,
    *games: Game,
    encoding: tuple[float, float] = Encoding(),
    **contract: Any,
) -> None:
    """Fail unless the implementation pays what the rule does in these games, one after another."""
    __tracebackhide__ = True
    subject = Subject(implementation, contract)
    if not all(isinstance(v, Game) for v in games):
        raise InputError(f"assert_agrees takes games, not {quoted(games)}")
    with random_state_kept():
        trial = Trial(games, Encoding(*encoding))
        found = disagreement(subject, trial, subject.contract.false_alarm_rate)
    if isinstance(found, Failure):
        raise AssertionError(Document(f"{subject.name} is wrong", list(found.blocks())).text())
    if not found:
        raise InputError("no game was given that the contract and the rule take")


def _axioms(subject: Subject) -> list[Axiom]:
    contract = subject.contract
    if contract.sampled:  # A sound estimate may break any axiom, and a right mean breaks none.
        return []
    if contract.axioms is not None:
        return list(map(find_axiom, contract.axioms))
    lacking = _AXIOMS_OF_RIVALS if subject.rule is rules.shapley else ()
    return [axiom for axiom in AXIOMS.values() if axiom not in lacking]


def _checks(subject: Subject, reach: Reach) -> list[Check[Any]]:
    contract, axioms = subject.contract, _axioms(subject)
    applies = {
        families.baseline: contract.baseline,
        families.many_players: subject.domain is all_games
        and contract.max_players not in TABLE_SIZES,
    }
    checks: list[Check[Any]] = [
        *(ValueCheck(f, subject, reach, axioms) for f in families.FAMILIES if applies.get(f, True)),
        *(AxiomCheck(axiom, subject, reach) for axiom in axioms),
    ]
    names = [check.name for check in checks]
    for name in contract.known_failures:
        if name not in names:
            raise InputError(f"no check is named {quoted(name)}: there are {', '.join(names)}")
    return checks
