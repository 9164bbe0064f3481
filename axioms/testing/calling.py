"""One call of an implementation, and all that an audit needs to know of it."""

import inspect
import random
import traceback
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from axioms.counterexamples.evaluation import Observed, UndefinedError, observe
from axioms.counterexamples.rounding import tolerance
from axioms.testing.forms import Encoding, using_encoding
from shapley import Game, rules
from shapley.budget import Stopwatch
from shapley.errors import InputError, quoted
from shapley.numbers import exact, noting_floats


class Raised(NamedTuple):
    """An exception as plain data, since the exception itself may not survive pickling."""

    summary: str
    classes: list[str]
    """The name of its class, and those of the base classes."""
    file: str
    line: int


class Output(NamedTuple):
    """What came of one call."""

    actual: Observed | None = None
    """The payoffs. If there are none, `error` says why."""
    error: str = ""
    raised: Raised | None = None
    baseline: Fraction | None = None
    """The baseline, if one came with the payoffs."""
    baseline_tolerance: Fraction = Fraction(0)
    baseline_error: str = ""
    used_model: bool = False
    """Whether the code called `as_model` and left the inputs to the audit."""
    seconds: float = 0


class Caller:
    """Calls a function, freshly seeded. It may do so in a child process."""

    def __init__(self, function: rules.RuleFunction) -> None:
        self._function: Any = function
        self._takes_seed = False
        with suppress(ValueError):  # Compiled functions may have no signature.
            self._takes_seed = "seed" in inspect.signature(function).parameters

    def __call__(self, v: Game, seed: int, encoding: Encoding) -> Output:
        random.seed(seed)
        np.random.seed(seed)
        baseline = None

        def call(game: Game) -> Any:
            nonlocal baseline
            returned = self._function(game, seed=seed) if self._takes_seed else self._function(game)
            # A pandas series has an attribute for each player.
            if "baseline" not in game.players:
                baseline = getattr(returned, "baseline", None)
            return returned

        stopwatch = Stopwatch()
        with using_encoding(encoding) as uses:
            try:
                output = _with_baseline(observe(call, v), baseline, v)
            except UndefinedError as error:
                output = Output(error=error.reason, raised=_raised(error))
        return output._replace(used_model=bool(uses), seconds=stopwatch.seconds)


def _with_baseline(actual: Observed, baseline: object, v: Game) -> Output:
    if baseline is None or callable(baseline):
        return Output(actual)
    try:
        with noting_floats() as floats:
            reported = exact(baseline)
        if not isinstance(reported, Fraction):
            raise InputError(f"{quoted(baseline)} is not a number")
    except InputError as error:
        return Output(actual, baseline_error=f"reports no finite baseline: {error}")
    return Output(actual, baseline=reported, baseline_tolerance=tolerance(v, [], floats))


def _raised(undefined: UndefinedError) -> Raised | None:
    """None if the code returned, though with no payoffs."""
    if not (undefined.reason.startswith("raises") and (error := undefined.__cause__)):
        return None
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    classes = [kind.__name__ for kind in type(error).__mro__]
    return Raised(f"{classes[0]}: {error}", classes, frame.f_code.co_filename, line)
