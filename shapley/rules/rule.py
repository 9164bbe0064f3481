"""Rules: functions from a game to a payoff for each player."""

import copy
import inspect
from collections.abc import Callable, Iterable
from typing import Any, Self, TypeAlias

from shapley.errors import InputError, quoted
from shapley.game import Game
from shapley.numbers import Worth
from shapley.payoffs import Payoffs

RuleFunction: TypeAlias = Callable[[Game], Any]
"""Any function that returns a mapping by player, or a sequence in the order of `v.players`."""


class Rule:
    """A rule with a name, a definition and a reference. It shares out v − v(∅)."""

    domain: Any = None
    """The games on which it is defined, if not all. See `axioms.defined_on`."""
    specification: Any = None
    """A claim that its payoffs meet, if it is an optimiser. See `axioms.specified_by`."""

    def __init__(self, share: Callable[[Game], Iterable[Worth]]) -> None:
        self._share = share
        self.name = name_of(share)
        self.definition = " ".join((inspect.getdoc(share) or "").split("\n\n")[0].split())
        self.reference = ""

    def named(self, name: str, definition: str = "", reference: str = "") -> Self:
        """A copy under another name."""
        renamed = copy.copy(self)
        renamed.name, renamed.reference = name, reference
        renamed.definition = definition or self.definition
        return renamed

    def __call__(self, v: Game) -> Payoffs:
        if not isinstance(v, Game):
            raise InputError(f"{self.name} takes a Game, not {quoted(v)}: see Game.from_mapping")
        return Payoffs(v, self._share(v) if v.players else (), f"Payoffs by {self.name}")

    def __repr__(self) -> str:
        return f"<Rule {self.name}>"


def rule(reference: str = "") -> Callable[[Callable[[Game], Iterable[Worth]]], Rule]:
    """Make a catalog entry of a function. Its docstring is the definition."""
    return lambda share: Rule(share).named(name_of(share).replace("_", "-"), "", reference)


def name_of(phi: object) -> str:
    name = getattr(phi, "name", None) or getattr(phi, "__name__", None)
    return name if isinstance(name, str) else type(getattr(phi, "func", phi)).__name__


def pay(phi: RuleFunction, v: Game) -> Payoffs:
    """Apply any rule, and make its answer exact."""
    return Payoffs(v, phi(v), f"Payoffs by {name_of(phi)}")
