"""Domains: classes of games, each written once as both a predicate and a constraint."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import copy
from functools import wraps
from itertools import count
from typing import Any

from axioms.language import Definition
from axioms.logic.builtins import symbolic_builtins
from axioms.logic.claims import Claim, all_of, any_of, as_claim
from axioms.logic.context import Unfollowable
from axioms.logic.paths import explore
from axioms.parameters import Kind, unknowns
from shapley import Game, rules
from shapley.errors import InputError, ShapleyError
from shapley.representations.table import Table

_fresh = count()


def is_known(v: Game) -> bool:
    """Whether all the worths are numbers."""
    terms = getattr(v.representation, "terms", None)
    if terms is not None:
        return Table.of([0, *terms.values()]).is_rational
    return not isinstance(v.representation, Table) or v.representation.is_rational


class Domain(Definition):
    """The games for which some values of the other parameters make a claim true."""

    def __init__(self, function: Callable[..., Claim], reference: str = "") -> None:
        super().__init__(function, Kind.GAME, reference)
        game, *others = self.parameters.values() or [None]
        if game is not Kind.GAME or not set(others) <= {Kind.REAL, Kind.VECTOR}:
            raise InputError(f"{self.name}: a domain takes a Game, then any Real or Vector")

    def constraint(self, v: Game) -> Claim:
        """A claim to assume about `v`. The other parameters are new unknowns in it."""
        wanted = {f"{k} {next(_fresh)}": kind for k, kind in list(self.parameters.items())[1:]}
        witnesses = unknowns(wanted, v.roster).values()
        with nullcontext() if is_known(v) else symbolic_builtins():
            return any_of(
                all_of([*path.conditions, claim])
                for path in explore(lambda: as_claim(self.function(v, *witnesses)))
                if (claim := self.claim_on(path)) is not None
            )

    def __call__(self, v: Game) -> Claim:
        """Whether `v` is in the domain. In an axiom, this is a claim like any other."""
        if is_known(v):
            return v in self
        if len(self.parameters) > 1:
            raise InputError(f"{self.name} says that something exists: quantify over that instead")
        return self.constraint(v)

    def __contains__(self, v: Game) -> bool:
        if not is_known(v):
            return bool(self(v))
        try:
            claim = self.constraint(v)
            if isinstance(claim, bool):
                return claim
            from axioms.logic.feasibility import is_feasible

            return is_feasible(claim)
        except Unfollowable as obstacle:
            raise ShapleyError(f"the domain {self.name} {obstacle}") from None

    def __and__(self, other: "Domain") -> "Domain":
        return Intersection(self, other)

    def detached(self) -> "Domain":
        """A stand-in that has the name and none of the code."""
        named = Domain(_left_behind)
        named.name = self.name
        return named


def _left_behind(v: Game) -> Claim:
    raise ShapleyError("a result keeps only the name of its domain")


class Intersection(Domain):
    def __init__(self, first: Domain, second: Domain) -> None:
        super().__init__(lambda v: all_of([first(v), second(v)]))
        self.parts = first, second
        self.name = f"{first.name} and {second.name}"

    @property
    def is_neutral(self) -> bool:
        return all(part.is_neutral for part in self.parts)

    def constraint(self, v: Game) -> Claim:
        return all_of(part.constraint(v) for part in self.parts)


def domain(function: Callable[..., Claim]) -> Domain:
    """Make a domain of a function of a game. Further parameters need only exist."""
    return Domain(function)


def defined_on(games: Domain | Callable[..., Claim]) -> Callable[[Any], Any]:
    """Declare that a rule is only meant for these games. Its verdicts then say so."""

    def declare(rule: Any) -> Any:
        # The rule itself may be in use elsewhere, or in the catalog.
        declared: Any = (
            copy(rule)
            if isinstance(rule, rules.Rule)
            else wraps(rule)(lambda v, **options: rule(v, **options))
        )
        declared.domain = games if isinstance(games, Domain) else Domain(games)
        return declared

    return declare
