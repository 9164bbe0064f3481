"""Three pieces of Python that cannot be taught about terms by operator overloading."""

import builtins
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from axioms.logic.terms import Term, operation

_max, _min, _new_fraction = max, min, Fraction.__new__


def _extremum(original: Callable[..., Any], sign: int, plain: bool) -> Callable[..., Any]:
    merged = {Term, Fraction, int, float} if plain else {Term, Fraction}

    def extremum(*arguments: Any, **options: Any) -> Any:
        values = list(arguments[0]) if len(arguments) == 1 else arguments
        kinds = set(map(type, values))
        if Term not in kinds or options.get("key") or not kinds <= merged:
            return original(values, **options)
        if float in kinds and not all(math.isfinite(x) for x in values if type(x) is float):
            return original(values, **options)
        return sign * operation("max", *(sign * x for x in values))

    return extremum


def _fraction(cls: type[Fraction], numerator: Any = 0, denominator: Any = None, **more: Any) -> Any:
    if type(numerator) is Term or type(denominator) is Term:
        return numerator if denominator is None else numerator / denominator
    return _new_fraction(cls, numerator, denominator, **more)


@contextmanager
def symbolic_builtins(*, plain: bool = True) -> Iterator[None]:
    """Let `Fraction` take terms, and let `max` and `min` of terms be a term instead of a branch.

    On anything else the three behave as always. Without `plain`, `max(0, term)` branches too:
    that it is sometimes an int matters to code that builds an array of it.
    """
    before = builtins.max, builtins.min, vars(Fraction)["__new__"]
    _install(_extremum(_max, 1, plain), _extremum(_min, -1, plain), staticmethod(_fraction))
    try:
        yield
    finally:
        _install(*before)


def _install(largest: Any, least: Any, new: Any) -> None:
    builtins.max, builtins.min = largest, least
    Fraction.__new__ = new  # type: ignore[method-assign]
