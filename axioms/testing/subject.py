"""The implementation under audit, with its contract resolved."""

import inspect
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from fractions import Fraction
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from axioms.catalog import find_domain
from axioms.catalog.domains import all_games
from axioms.counterexamples.evaluation import Evaluator, Observed, UndefinedError, observe
from axioms.counterexamples.rounding import scale, tolerance
from axioms.declarations import declared_domain
from axioms.domains import Domain
from axioms.scope import Scope
from axioms.testing.contract import Contract
from axioms.testing.watchdog import Timeout, time_limit
from shapley import Game, rules
from shapley.errors import InputError, quoted
from shapley.numbers import exact, noting_floats


class Answer(NamedTuple):
    """What an implementation returned for one game."""

    paid: Observed
    baseline: Fraction | None
    baseline_tolerance: Fraction = Fraction(0)


class Subject:
    """Calls an implementation, freshly seeded and under a time limit."""

    def __init__(self, implementation: str | rules.RuleFunction, options: dict[str, Any]) -> None:
        self.function: Any = rules.find(implementation)
        self.source = implementation if isinstance(implementation, str) else None
        self.name = rules.name_of(self.function)
        known = [field.name for field in fields(Contract)]
        for option in sorted(options.keys() - known):
            raise InputError(f"unknown option {quoted(option)}: there are {', '.join(known)}")
        declared = getattr(self.function, "contract", None)
        self.contract = replace(
            declared if isinstance(declared, Contract) else Contract(), **options
        )
        self.rule = rules.find(self.contract.rule)
        given = self.contract.domain
        own = declared_domain(self.function) if given is None else find_domain(given)
        parts = [d for d in dict.fromkeys([own, declared_domain(self.rule)]) if d]
        self.domain: Domain = reduce(and_, parts) if parts else all_games
        self.hangs_from: int | None = None
        self._takes_seed = False
        with suppress(ValueError):  # Compiled functions may have no signature.
            self._takes_seed = "seed" in inspect.signature(self.function).parameters

    def __call__(self, v: Game, replicate: int = 0, seconds: float | None = None) -> Any:
        seed = random.Random(f"{self.contract.seed} {replicate}").getrandbits(31)
        random.seed(seed)
        np.random.seed(seed)
        try:
            with time_limit(seconds or self.contract.timeout):
                returned = self.function(v, seed=seed) if self._takes_seed else self.function(v)
                return list(returned) if isinstance(returned, Iterator) else returned
        except Timeout:
            if seconds is None:  # Later checks would wait just as long, to say the same.
                self.hangs_from = len(v.players)
            raise

    def pays(self, v: Game, replicate: int = 0) -> Observed:
        """Raises `UndefinedError`."""
        return self.answers(v, replicate).paid

    def answers(self, v: Game, replicate: int = 0) -> Answer:
        """The payoffs, and the baseline if one came with them. Raises `UndefinedError`."""
        baseline = None

        def call(game: Game) -> Any:
            nonlocal baseline
            returned = self(game, replicate)
            # A pandas series has an attribute for each player.
            baseline = None if "baseline" in game.players else getattr(returned, "baseline", None)
            return returned

        paid = self.with_slack(v, observe(call, v))
        if baseline is None or callable(baseline):
            return Answer(paid, None)
        try:
            with noting_floats() as floats:
                reported = exact(baseline)
            if not isinstance(reported, Fraction):
                raise InputError(f"{quoted(baseline)} is not a number")
        except InputError as error:
            raise UndefinedError(v, f"reports no finite baseline: {error}") from error
        return Answer(paid, reported, max(paid.tolerance, tolerance(v, [], floats)))

    def with_slack(self, v: Game, paid: Observed) -> Observed:
        slack = self.contract.tolerance and Fraction(self.contract.tolerance) * scale(v)
        return Observed(paid.payoffs, paid.tolerance + Fraction(slack))

    def admits(self, v: Game) -> bool:
        return (self.contract.baseline or not v.baseline) and v in self.domain

    def owes(self, v: Game) -> Observed | None:
        """What the rule pays, unless the contract or the rule leaves this game out."""
        with suppress(UndefinedError):
            return observe(self.rule, v) if self.admits(v) else None
        return None


class SubjectEvaluator(Evaluator):
    """Evaluates axioms within the contract."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject, Scope(baseline=subject.contract.baseline, domain=subject.domain))
        self._subject = subject
        self.strayed = False
        """Whether an axiom has spoken of a game outside it."""

    def admits(self, v: Game) -> bool:
        self.strayed |= not (is_admitted := super().admits(v))
        return is_admitted

    def observe(self, v: Game) -> Observed:
        return self._subject.with_slack(v, super().observe(v))


@contextmanager
def random_state_kept() -> Iterator[None]:
    """Leave the global generators as they were, for the tests that run next."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
