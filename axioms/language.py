"""Axioms: written once as a function, then evaluated, solved, sampled and used in proofs."""

import inspect
import sys
from collections.abc import Callable, Collection
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from axioms.logic.claims import Claim, all_of, as_claim, implies
from axioms.logic.paths import Path, explore
from axioms.logic.terms import Payoff, unknown
from axioms.parameters import Arguments, Kind, parameters_of
from shapley import Game, Payoffs, rules
from shapley.errors import InputError, ShapleyError, quoted

if TYPE_CHECKING:
    from axioms.violation import Violation


class Definition:
    """A named function that returns a claim. Its docstring says the same in words."""

    def __init__(self, function: Callable[..., Claim], first: Kind, reference: str = "") -> None:
        self.function = function
        self.name = rules.name_of(function).strip("_").replace("_", "-")
        self.definition = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        self.reference = reference
        self.parameters = parameters_of(function, first)
        self.__doc__ = function.__doc__

    @property
    def is_neutral(self) -> bool:
        """Whether it is known to treat all players alike. The catalog's are tested for that."""
        return getattr(self.function, "__module__", "").startswith("axioms.catalog.")

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.parameters.items() if kind in kinds]

    def claim_on(self, path: Path) -> Claim | None:
        """What the definition returned on a path. Where it divides by 0 it does not apply."""
        if isinstance(path.error, ZeroDivisionError):
            return None
        if path.error and path.conditions and not path.witness:
            from axioms.logic.smt import solve

            if solve(path.conditions) is None:  # No numbers take this branch.
                return None
        if isinstance(path.error, ShapleyError):
            raise type(path.error)(f"{self.name}: {path.error}") from path.error
        if path.error:
            error = path.error
            raise InputError(f"{self.name} raised {type(error).__name__}: {error}") from error
        claim: Claim = path.result
        return claim

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


class Call(NamedTuple):
    """A game that an axiom gave to the rule, and where in the axiom's code it did so."""

    game: Game
    code: CodeType
    offset: int


class Instance(NamedTuple):
    """An axiom for given arguments: a claim about the unknowns `Payoff(k, position)`.

    Those are the rule's payoffs in `calls[k].game`.
    """

    claim: Claim
    calls: list[Call]
    floats: Collection[float] = ()
    """The floats that the axiom computed with."""


class UnknownRule:
    """Stands for any rule: it pays unknown amounts, and notes the games that it is asked about."""

    def __init__(self, on_call: Callable[[int, Game], None] = lambda k, game: None) -> None:
        self.calls: list[Call] = []
        self._answers: dict[int, Payoffs] = {}
        self._on_call = on_call

    def __call__(self, game: Game) -> Payoffs:
        if not isinstance(game, Game):
            raise InputError(f"the rule takes a game, not {quoted(game)}")
        if not game.players:
            return Payoffs(game, ())
        if id(game) not in self._answers:
            k, caller = len(self.calls), sys._getframe(1)
            self.calls.append(Call(game, caller.f_code, caller.f_lasti))
            self._on_call(k, game)
            paid = [unknown(Payoff(k, position)) for position in range(len(game.players))]
            self._answers[id(game)] = Payoffs(game, paid)
        return self._answers[id(game)]


class Axiom(Definition):
    """A claim about a rule, for all values of its other parameters."""

    def __init__(self, function: Callable[..., Claim], reference: str = "") -> None:
        super().__init__(function, Kind.RULE, reference)
        if len(self.named(Kind.RULE)) != 1 or not self.named(Kind.GAME):
            raise InputError(f"{self.name}: an axiom takes one Rule and at least one Game")
        self._rule = self.named(Kind.RULE)[0]
        del self.parameters[self._rule]

    def about(self, phi: Callable[[Game], Payoffs], arguments: Arguments) -> Claim:
        return as_claim(self.function(**{self._rule: phi}, **arguments))

    def instances(self, arguments: Arguments) -> list[Instance]:
        """What the axiom says for these arguments: one instance for each branch of its code."""
        phi, found = UnknownRule(), []

        def run() -> Claim:
            nonlocal phi
            phi = UnknownRule()
            return self.about(phi, arguments)

        for path in explore(run):
            if (claim := self.claim_on(path)) is not None:
                claim = implies(all_of(path.conditions), claim)
                found.append(Instance(claim, phi.calls, path.floats))
        return found

    def violations(self, rule: Any, /, *given: Any, **named: Any) -> list["Violation"]:
        """Where a rule breaks the axiom on given games, and who is wronged by how much.

        In place of a rule, give payoffs if one game is enough. Players, coalitions and
        permutations that are left out are all tried.
        """
        from axioms.evaluation import violations

        return list(violations(self, rule, given, named))

    def holds(self, rule: Any, /, *given: Any, **named: Any) -> bool:
        """Whether there are no `violations`."""
        from axioms.evaluation import violations

        return next(violations(self, rule, given, named), None) is None

    __call__ = holds


@overload
def axiom(function: Callable[..., Claim], /) -> Axiom: ...
@overload
def axiom(*, reference: str) -> Callable[[Callable[..., Claim]], Axiom]: ...
def axiom(function: Callable[..., Claim] | None = None, /, *, reference: str = "") -> Any:
    """Make an axiom of a function. Its annotations say what the axiom quantifies over."""
    return Axiom(function, reference) if function else lambda later: Axiom(later, reference)
