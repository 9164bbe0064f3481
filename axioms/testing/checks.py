"""The checks of an audit. Each goes up through the sizes, and stops at its first failure."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from typing import Generic, TypeVar

from axioms.counterexamples.evaluation import UndefinedError
from axioms.counterexamples.shrinking import shrink, smallest_breach
from axioms.counterexamples.violation import Breach, describe
from axioms.kinds import GAME
from axioms.language import Axiom
from axioms.parameters import Arguments
from axioms.strategies.sampler import Sampler
from axioms.testing import families
from axioms.testing.agreement import disagreement
from axioms.testing.bias import FIRST_LOOK
from axioms.testing.blame import blame, cases_around, rule_breaks
from axioms.testing.failure import Failure
from axioms.testing.families import MOST_DRAWN, Family, Stock, Trial
from axioms.testing.forms import Encoding, offering
from axioms.testing.reach import LARGE_SIZES, TABLE_SIZES, Reach
from axioms.testing.report import Outcome, Status
from axioms.testing.snippet import agreement_test, axiom_test
from axioms.testing.subject import Subject, SubjectEvaluator, random_state_kept
from shapley import Game, rules
from shapley.document import counted
from shapley.errors import LimitError
from shapley.progress import Progress, silent

Case = TypeVar("Case")

_CASES_BY_SIZE = {1: 4, 2: 8, 3: 12, 4: 8, 5: 5, 6: 3}  # Most faults show in small games.
_CASES_OF_LARGER_SIZES = 2
_SAMPLED_CASES = 4
_SECONDS_PER_SIZE = 0.05
_SECONDS_FOR_BIAS = 2.0


class _DoesNotApply(Exception):
    """The message says why."""


class Check(ABC, Generic[Case]):
    """One named test. Call it in pytest, or `run` it for its outcome."""

    def __init__(self, name: str, subject: Subject, reach: Reach) -> None:
        self.name, self._subject, self._reach = name, subject, reach

    def __repr__(self) -> str:
        return f"<Check {self.name}>"

    def __call__(self) -> None:
        import pytest

        __tracebackhide__ = True
        outcome = self.run()
        if outcome.status == "failed":
            raise AssertionError(str(outcome))
        if outcome.status != "passed":
            (pytest.skip if outcome.status == "skipped" else pytest.xfail)(outcome.detail)

    def run(self, progress: Progress = silent) -> Outcome:
        with random_state_kept():
            outcome = self._search(progress)
        if self.name not in self._subject.contract.known_failures:
            return outcome
        if outcome.failure:
            return replace(outcome, status="known failure")
        return replace(outcome, status="failed", detail="a known failure, but it did not fail")

    def _search(self, progress: Progress) -> Outcome:
        seed, tried, largest = self._subject.contract.seed, 0, 0

        def outcome(status: Status, detail: str, failure: Failure | None = None) -> Outcome:
            size = len(failure.game.players) if failure else largest
            return Outcome(self.name, status, detail, seed, size, tried, failure)

        try:
            for n in self._sizes():
                progress(f"{self.name}: {counted(n, 'player')}")
                for case in self._cases(Stock(n, self.name, self._subject)):
                    if found := self._try(case):
                        tried, largest = tried + 1, n
                    if isinstance(found, Failure):
                        # A failure that is too large to explain is a failure still.
                        with suppress(LimitError, MemoryError):
                            found = self._explain(case, found)
                        return outcome("failed", found.summary, found)
        except _DoesNotApply as why:
            tried = largest = 0
            return outcome("skipped", str(why))
        if not tried:
            return outcome("skipped", self._reach.obstacle or "no case is within the contract")
        return outcome("passed", counted(tried, "case"))

    def _affordable(self, n: int, calls: int = 1) -> int:
        """How many cases to try at this size: fewer as the implementation slows down."""
        seconds = self._reach.seconds
        # A cost that small games have too is overhead, and no reason to test less.
        overhead = min(cost for size, cost in seconds.items() if size >= min(n, 3))
        allowed = max(_SECONDS_PER_SIZE, 8 * overhead) / (calls * seconds[n])
        return min(_CASES_BY_SIZE.get(n, _CASES_OF_LARGER_SIZES), max(int(allowed), n <= 4))

    @abstractmethod
    def _sizes(self) -> Iterator[int]: ...

    @abstractmethod
    def _cases(self, stock: Stock) -> Iterator[Case]: ...

    @abstractmethod
    def _try(self, case: Case) -> Failure | bool:
        """A failure, or else whether the case counted."""

    @abstractmethod
    def _explain(self, case: Case, failure: Failure) -> Failure:
        """The failure made small, and complete."""


class ValueCheck(Check[Trial]):
    """Agreement with the rule, on a family of games."""

    def __init__(
        self, family: Family, subject: Subject, reach: Reach, axioms: Sequence[Axiom]
    ) -> None:
        super().__init__(family.name, subject, reach)
        self._family, self._axioms = family, axioms
        most_trials = len(families.FAMILIES) * len([*TABLE_SIZES, *LARGE_SIZES]) * _SAMPLED_CASES
        self._rate = subject.contract.false_alarm_rate / most_trials

    def _sizes(self) -> Iterator[int]:
        if self._family is families.many_players:
            return self._reach.large()
        is_thorough = self._family in (families.every_size, families.interactions, families.random)
        return self._reach.small() if is_thorough else self._reach.small(MOST_DRAWN)

    def _cases(self, stock: Stock) -> Iterator[Trial]:
        n, family = stock.n, self._family
        count = self._affordable(n)
        if self._subject.contract.sampled:
            count = min(self._affordable(n, calls=FIRST_LOOK), _SAMPLED_CASES)
        elif family is families.interactions and count:
            count = 2**n
        count = max(count, {families.every_size: 3, families.many_players: 1}.get(family, 0))
        for trial in islice(family.trials(stock), count):
            yield trial if isinstance(trial, Trial) else Trial([trial])

    def _try(self, case: Trial) -> Failure | bool:
        if self._family is families.model_inputs and not self._takes_models(case.games[0]):
            raise _DoesNotApply("only for code that takes the game from as_model(v)")
        seconds = _SECONDS_FOR_BIAS * (30 if self._family is families.every_size else 1)
        return disagreement(self._subject, case, self._rate, seconds)

    def _takes_models(self, v: Game) -> bool:
        with offering(Encoding()) as taken, suppress(UndefinedError):
            self._subject.pays(v)
        return bool(taken)

    def _explain(self, case: Trial, failure: Failure) -> Failure:
        subject = self._subject

        def attempt(simpler: Arguments) -> Failure | None:
            if not self._reach.is_safe(len(simpler["v"].players)):
                return None
            again = disagreement(subject, Trial([simpler["v"]], case.encoding))
            is_alike = isinstance(again, Failure) and bool(again.error) == bool(failure.error)
            return again if isinstance(again, Failure) and is_alike else None

        smallest = failure
        # Trying a sampler again would be a second chance for a false alarm.
        if len(case.games) == 1 and not (subject.contract.sampled or subject.hangs_from):
            smallest = shrink({"v": GAME}, {"v": case.games[0]}, failure, attempt)
            case = Trial([smallest.game], case.encoding)
            if not smallest.error and smallest.wrong_baseline is None:
                with offering(case.encoding), suppress(LimitError):
                    smallest = self._diagnose(smallest)
        return replace(smallest, test=agreement_test(self.name, subject, case))

    def _diagnose(self, failure: Failure) -> Failure:
        with suppress(UndefinedError):
            if any(self._subject.pays(failure.game, k).payoffs != failure.actual for k in (1, 2)):
                hint = (
                    "Its answer varies from call to call: if it is a sampler, declare it sampled."
                )
                return replace(failure, notes=[*failure.notes, hint])
        breach = blame(self._subject, self._axioms, failure.game)
        return replace(failure, violation=breach and describe(breach))


class AxiomCheck(Check[Arguments]):
    """An axiom, on cases that meet its premise."""

    def __init__(self, axiom: Axiom, subject: Subject, reach: Reach) -> None:
        super().__init__(axiom.name, subject, reach)
        self._axiom, self._games = axiom, axiom.named(GAME)

    def _sizes(self) -> Iterator[int]:
        return self._reach.small(MOST_DRAWN)

    def _cases(self, stock: Stock) -> Iterator[Arguments]:
        if not (count := self._affordable(stock.n, calls=len(self._games) + 1)):
            return
        sampler = Sampler(self._axiom, stock.roster, stock.domain, baseline=False)
        if sampler.is_empty:
            return
        if stock.n <= 3 and len(self._games) == 1:
            boundary = (v for v in families.interactions.trials(stock) if isinstance(v, Game))
            yield from chain(*(islice(cases_around(self._axiom, v), count) for v in boundary))
        # Scales and baselines have their own checks, and one fault should not fail them all.
        yield from filter(None, (sampler.draw(stock.rng, [Fraction(1)]) for _ in range(count)))

    def _try(self, case: Arguments) -> Failure | bool:
        subject, evaluator = self._subject, SubjectEvaluator(self._subject)
        try:
            if not evaluator.breach(self._axiom, case):
                return not evaluator.strayed
        except UndefinedError as error:
            owed = subject.owes(error.game)
            return Failure(error.game, owed.payoffs, error=error.reason) if owed else False
        if subject.contract.axioms is None and rule_breaks(subject, self._axiom, case):
            raise _DoesNotApply(f"{rules.name_of(subject.rule)} itself does not have it")
        return Failure(case[self._games[0]])

    def _explain(self, case: Arguments, failure: Failure) -> Failure:
        subject = self._subject
        if failure.error:
            return replace(failure, test=agreement_test(self.name, subject, Trial([failure.game])))

        def replay(axiom: Axiom, arguments: Arguments) -> Breach | None:
            with suppress(UndefinedError):
                return SubjectEvaluator(subject).breach(axiom, arguments)
            return None

        if not (breach := replay(self._axiom, case)):
            return replace(failure, error="breaks the axiom, though not every time")
        breach = smallest_breach(breach, replay)
        # Of the games that the axiom relates, show one in which the payoffs are wrong.
        wrong = (disagreement(subject, Trial([v])) for v in breach.games)
        shown = next((f for f in wrong if isinstance(f, Failure)), Failure(breach.games[0]))
        test = axiom_test(subject, self._axiom, breach.arguments)
        return replace(shown, violation=describe(breach), test=test)
