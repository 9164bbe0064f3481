"""Claims: comparisons of terms, joined by and, or and implies.

On known numbers every comparison is a plain bool, and these functions are plain logic. So one
definition serves both as a predicate and as a constraint.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from axioms.logic.context import current, give_up
from shapley.errors import InputError, quoted

if TYPE_CHECKING:
    from axioms.logic.terms import Term

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
}
OPPOSITE = {"=": "≠", "≠": "=", "≥": "<", "<": "≥", "≤": ">", ">": "≤"}


class Statement:
    """A claim whose truth depends on unknowns. Using it in an `if` explores both branches."""

    __slots__ = ()

    def __bool__(self) -> bool:
        run = current.get()
        return run.decide(self) if run else give_up("branches on an unknown number")

    def __eq__(self, other: Any) -> Any:
        return all_of([implies(self, other), implies(other, self)])

    def __ne__(self, other: Any) -> Any:
        return not_(self == other)

    def __and__(self, other: "Claim") -> "Claim":
        return all_of([self, other])

    def __or__(self, other: "Claim") -> "Claim":
        return any_of([self, other])

    def __int__(self) -> int:
        return int(bool(self))

    def __add__(self, other: Any) -> Any:
        return int(self) + other

    def __mul__(self, other: Any) -> Any:
        return int(self) * other

    __rand__, __ror__, __radd__, __rmul__ = __and__, __or__, __add__, __mul__

    def key(self) -> Hashable:
        """Equal for statements that are written alike."""
        raise NotImplementedError


Claim: TypeAlias = bool | Statement


@dataclass(slots=True, eq=False)
class Comparison(Statement):
    sign: str
    left: "Term"
    right: "Term"
    difference: "Term"

    def key(self) -> Hashable:
        return self.sign, self.difference.key()


@dataclass(slots=True, eq=False)
class Junction(Statement):
    parts: tuple[Statement, ...]

    def key(self) -> Hashable:
        return type(self).__name__, tuple(part.key() for part in self.parts)


class All(Junction):
    __slots__ = ()


class AnyOf(Junction):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Implies(Statement):
    premise: Statement
    conclusion: Claim

    def key(self) -> Hashable:
        then = self.conclusion
        return "Implies", self.premise.key(), then.key() if isinstance(then, Statement) else then


def as_claim(value: object) -> Claim:
    if isinstance(value, bool | Statement):
        return value
    if isinstance(value, np.bool_):
        return bool(value)
    shown = type(value).__name__ if hasattr(value, "vanishes") else quoted(value)
    raise InputError(f"{shown} is not a claim: write a comparison, all_of, any_of or implies")


def _join(kind: type[Junction], neutral: bool, claims: Iterable[Claim]) -> Claim:
    parts: list[Statement] = []
    for claim in claims:
        if claim is not neutral:
            part = as_claim(claim)
            if isinstance(part, Statement):
                parts += part.parts if isinstance(part, kind) else [part]
            elif part is not neutral:
                return part
    return kind(tuple(parts)) if len(parts) > 1 else parts[0] if parts else neutral


def all_of(claims: Iterable[Claim]) -> Claim:
    """Every one of the claims holds."""
    return _join(All, True, claims)


def any_of(claims: Iterable[Claim]) -> Claim:
    """At least one of the claims holds."""
    return _join(AnyOf, False, claims)


def implies(premise: Claim, conclusion: Claim) -> Claim:
    """The conclusion holds wherever the premise does."""
    premise, conclusion = as_claim(premise), as_claim(conclusion)
    if isinstance(premise, bool):
        return conclusion if premise else True
    return Implies(premise, conclusion)


def not_(claim: Claim) -> Claim:
    """The claim does not hold."""
    match as_claim(claim):
        case Comparison(sign, left, right, difference):
            return Comparison(OPPOSITE[sign], left, right, difference)
        case All(parts):
            return any_of(map(not_, parts))
        case AnyOf(parts):
            return all_of(map(not_, parts))
        case Implies(premise, conclusion):
            return all_of([premise, not_(conclusion)])
    return not claim


def conjuncts(claim: Claim) -> tuple[Claim, ...]:
    return claim.parts if isinstance(claim, All) else () if claim is True else (claim,)


def obligations(claim: Claim) -> Iterator[tuple[tuple[Claim, ...], Claim]]:
    """The claim taken apart into pairs of premises and a conclusion."""
    for part in conjuncts(claim):
        if isinstance(part, Implies):
            for premises, conclusion in list(obligations(part.conclusion)) or [((), True)]:
                yield (*conjuncts(part.premise), *premises), conclusion
        else:
            yield (), part
