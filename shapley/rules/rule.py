"""Rules: functions from a game to a payoff for each player."""

import copy
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeAlias

from shapley.document import counted
from shapley.errors import InputError, quoted
from shapley.game import Game
from shapley.numbers import Worth
from shapley.payoffs import Payoffs

RuleFunction: TypeAlias = Callable[[Game], Any]
"""Any function that returns a mapping by player, or a sequence in the order of `v.players`."""


class Rule:
    """A rule with a name, a definition and a reference. It shares out v − v(∅)."""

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


def amounts(returned: Any, v: Game) -> list[Any]:
    """What a rule returned for `v`, as a list in the order of the players. Floats stay floats."""
    if hasattr(returned, "keys"):  # A mapping, or a pandas series: go by label, not position.
        by_name = {str(player): returned[player] for player in returned.keys()}  # noqa: SIM118
        if len(by_name) == len(returned) and by_name.keys() == set(map(str, v.players)):
            return [by_name[str(player)] for player in v.players]
        if isinstance(returned, Mapping) or list(by_name) != list(map(str, range(len(v.players)))):
            raise InputError(
                f"payoffs for {quoted(list(returned.keys()))}, "
                f"but the players are {quoted(list(v.players))}"
            )
    if not isinstance(returned, Iterable) or isinstance(returned, str | bytes | set | frozenset):
        raise InputError(f"{quoted(returned)} is neither a mapping nor a sequence of payoffs")
    listed = list(returned)
    if len(listed) != len(v.players):
        raise InputError(
            f"{counted(len(listed), 'payoff')} for {counted(len(v.players), 'player')}"
        )
    return listed


def pay(phi: RuleFunction, v: Game) -> Payoffs:
    """Apply any rule, and make its answer exact."""
    return Payoffs(v, amounts(phi(v), v), f"Payoffs by {name_of(phi)}")
