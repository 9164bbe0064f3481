"""The fallback: hypothesis draws cases that meet the axiom's premise, and the real rule runs."""

import tempfile
import time
from contextlib import suppress
from fractions import Fraction

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from axioms.domains import Domain
from axioms.evaluation import Evaluator, Observed, UndefinedError
from axioms.language import Axiom
from axioms.parameters import Arguments, Kind
from axioms.rounding import tolerance
from axioms.strategies import cases
from axioms.violation import Breach, Violation, describe
from shapley import Game
from shapley.rules import RuleFunction

CASES_PER_SIZE = 200
_ROUNDING_NEAR_ONE = Fraction(1, 10**14)
"""As in log(exp(x)), which loses a tiny x altogether."""


class _Found(Exception):
    """Tells hypothesis to shrink this case."""


class _OutOfTime(BaseException):
    """Stops hypothesis, which would take an `Exception` for a failure."""


class _Lenient(Evaluator):
    """The code was not followed, so it may round in ways that its payoffs' type does not show."""

    def observe(self, v: Game) -> Observed:
        payoffs, error = seen = super().observe(v)
        if not error:
            return seen
        are_float32 = all(abs(x) < 2**127 and np.float32(x).item() == x for x in payoffs)
        if are_float32 and any(abs(x.numerator) > 2**16 for x in payoffs):
            error = tolerance(v, payoffs, [np.float32(0)])
        return Observed(payoffs, max(error, _ROUNDING_NEAR_ONE))


def sample(
    rule: RuleFunction, axiom: Axiom, n: int, domain: Domain, baseline: bool, deadline: float
) -> Violation | int:
    """The smallest violation found, or else the number of cases tried. Raises `UndefinedError`."""
    failures: list[Breach | UndefinedError] = []
    tried = 0

    @seed(n)
    @settings(
        max_examples=CASES_PER_SIZE,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(cases(axiom, players=n, domain=domain, baseline=baseline))
    def search(arguments: Arguments) -> None:
        nonlocal tried
        if tried and time.monotonic() > deadline:
            raise _OutOfTime
        tried += 1
        failure: Breach | UndefinedError | None
        try:
            evaluator = _Lenient(rule, domain, baseline=baseline)
            failure = evaluator.breach(axiom, arguments)
            # Also where the axiom had no need of the rule, the rule must be defined.
            for v in filter(evaluator.admits, (arguments[name] for name in axiom.named(Kind.GAME))):
                evaluator.observe(v)
        except UndefinedError as error:
            failure = error
        if failure:
            failures.append(failure)
            raise _Found

    # A random rule may not fail twice alike. What was seen once is a counterexample all the same.
    with (
        tempfile.TemporaryDirectory() as scratch,
        suppress(_Found, _OutOfTime, HypothesisException),
    ):
        set_hypothesis_home_dir(scratch)
        search()
    if not failures:
        return tried
    if isinstance(smallest := failures[-1], UndefinedError):
        raise smallest
    return describe(smallest)
