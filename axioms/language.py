"""Axioms: written once as a function, then evaluated, solved, sampled and used in proofs."""

import copy
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

from axioms.execution.origins import is_installed
from axioms.execution.program import Program
from axioms.kinds import GAME, RULE_ANNOTATIONS, Kind
from axioms.logic.claims import (
    Claim,
    DivisionByWorth,
    all_of,
    as_claim,
    implies,
    is_certainly_undefined,
    resolved,
)
from axioms.logic.context import Unfollowable, current, place
from axioms.logic.paths import Mode, Run
from axioms.logic.terms import Payoff, undefined, unknown
from axioms.logic.traits import UNDEFINED
from axioms.parameters import Arguments, annotations_of, as_terms, fresh, kind_of
from shapley import Game, Payoffs, rules
from shapley.errors import InputError, ShapleyError, quoted

if TYPE_CHECKING:
    from axioms.counterexamples.violation import Violation


class DivisionError(InputError):
    """An axiom or a domain divides by 0 whatever the game, and no premise guards that."""


class Definition:
    """A named function that returns a claim. Its docstring says the same in words."""

    def __init__(
        self, function: Callable[..., Claim], reference: str = "", *, neutral: bool = False
    ) -> None:
        self.function, self.program = function, Program(function)
        self.name = rules.name_of(function).strip("_").replace("_", "-")
        self.definition = " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())
        self.reference = reference
        self.is_neutral = neutral
        """Whether it is declared to treat all players alike. The catalog's are tested for that."""
        self.parameters = self._parameters(annotations_of(function))
        self.__doc__ = function.__doc__

    def _parameters(self, annotations: dict[str, Any]) -> dict[str, Kind]:
        return {name: kind_of(self.function, name, x) for name, x in annotations.items()}

    def refreshed(self) -> Self:
        """Before a new question: what the function refers to may have changed since the last."""
        self.program.forget()
        return self

    def __replica__(self, replicate: Callable[[Any], Any]) -> Self:
        twin = copy.copy(self)
        twin.function = replicate(self.function)
        return twin

    def named(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.parameters.items() if kind in kinds]

    def first_game(self, arguments: Arguments) -> Game:
        """All other arguments are for its players."""
        game: Game = arguments[self.named(GAME)[0]]
        return game

    def as_terms(self, arguments: Arguments) -> Arguments:
        return as_terms(self.parameters, arguments, self.first_game(arguments).roster)

    def has_answer(self, run: Run, claim: Claim) -> bool:
        """False if no numbers take this path. Raises if the definition is at fault on it."""
        error = run.error
        if not error and not (run.divisions and is_certainly_undefined(claim)):
            return True
        if run.conditions and not run.witness:
            from axioms.logic.smt import solve

            if solve(run.conditions) is None:
                return False
        raise self.fault(error or ZeroDivisionError(), "".join(run.divisions[-1:]))

    def fault(self, error: BaseException, where: str = "") -> BaseException:
        """What to raise for an exception in the definition's code."""
        if isinstance(error, ShapleyError):
            return type(error)(f"{self.name}: {error}")
        frames = traceback.walk_tb(error.__traceback__)
        lines = [(f.f_code.co_filename, line) for f, line in frames]
        if own := [line for line in lines if not is_installed(line[0])]:
            where = f" ({place(*own[-1])})"
        if isinstance(error, DivisionByWorth):
            return Unfollowable(f"branches on a division by 0 in some games{where}")
        if isinstance(error, ZeroDivisionError):
            return DivisionError(f"{self.name} divides by 0{where}: leave that case out with `if`")
        return InputError(f"{self.name} raised {type(error).__name__}: {error}{where}")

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
    floats: Mapping[float, Fraction] = {}
    """The floats that the axiom computed with, and what each was read as."""
    division: str | None = None
    """Where a division by 0 made a part of the claim say nothing, if it did."""


class UnknownRule:
    """Stands for any rule: it notes the games that it is asked about, and pays unknown amounts.

    With `paying`, the amounts are what that gives.
    """

    def __init__(
        self,
        on_call: Callable[[int, Game], None] = lambda k, game: None,
        paying: Callable[[Game], Sequence[Fraction]] | None = None,
    ) -> None:
        self.calls: list[Call] = []
        self._answers: dict[int, Payoffs] = {}
        self._on_call, self._paying = on_call, paying

    def __call__(self, game: Game) -> Payoffs:
        if not isinstance(game, Game):
            raise InputError(f"the rule takes a game, not {quoted(game)}")
        if not game.players:
            return Payoffs(game, ())
        if (run := current.get()) and run.divisions:
            for worth in game.worths():
                if getattr(worth, "traits", 0) & UNDEFINED:
                    return Payoffs(game, [undefined(worth.traits)] * len(game.players))
        if id(game) not in self._answers:
            k, caller = len(self.calls), sys._getframe(1)
            self.calls.append(Call(game, caller.f_code, caller.f_lasti))
            self._on_call(k, game)
            paid = (unknown(Payoff(k, position)) for position in range(len(game.players)))
            self._answers[id(game)] = Payoffs(game, self._paying(game) if self._paying else paid)
        return self._answers[id(game)]


class Axiom(Definition):
    """A claim about a rule, for all values of its other parameters."""

    def _parameters(self, annotations: dict[str, Any]) -> dict[str, Kind]:
        """The rule is set apart. If it comes first, it needs no annotation."""
        named = [
            name
            for k, (name, written) in enumerate(annotations.items())
            if written in RULE_ANNOTATIONS or (k, written) == (0, None)
        ]
        found = super()._parameters({k: x for k, x in annotations.items() if k not in named})
        if len(named) != 1 or GAME not in found.values():
            raise InputError(f"{self.name}: an axiom takes one Rule and at least one Game")
        self._rule = named[0]
        return found

    def about(
        self, phi: Callable[[Game], Payoffs], arguments: Arguments, function: Any = None
    ) -> Claim:
        """Call the definition or, in its place, its replica's `function`."""
        called = self.function if function is None else function
        return as_claim(called(**{self._rule: phi}, **fresh(arguments)))

    def instances(self, arguments: Arguments, mode: Mode = Mode()) -> list[Instance]:
        """What the axiom says for these arguments: one instance for each branch of its code."""
        try:
            return self._instances(arguments, mode)
        except DivisionError:  # A plain number cannot wait for its guard. A term can.
            return self._instances(self.as_terms(arguments), mode)

    def _instances(self, arguments: Arguments, mode: Mode) -> list[Instance]:
        def call(function: Any) -> Instance:
            phi = UnknownRule()
            return Instance(self.about(phi, arguments, function), phi.calls)

        return list(filter(None, map(self.instance_on, self.program.explore(call, mode))))

    def instance_on(self, run: Run) -> Instance | None:
        """What a run that returned an `Instance` has shown, under the conditions of its path."""
        if not self.has_answer(run, run.error is None and run.result.claim):
            return None
        claim, calls = run.result[:2]
        claim = resolved(claim, undefined=True) if run.divisions else claim
        if not (claim is True and (run.divisions or run.mode.eager)):
            claim = implies(all_of(run.conditions), claim)
        return Instance(claim, calls, run.floats, next(iter(run.divisions), None))

    def violations(self, rule: Any, /, *given: Any, **named: Any) -> list["Violation"]:
        """Where a rule breaks the axiom on given games, and who is wronged by how much.

        In place of a rule, give payoffs if one game is enough. Players, coalitions and
        permutations that are left out are all tried.
        """
        from axioms.counterexamples.evaluation import violations

        return list(violations(self, rule, given, named))

    def holds(self, rule: Any, /, *given: Any, **named: Any) -> bool:
        """Whether there are no `violations`."""
        from axioms.counterexamples.evaluation import violations

        return next(violations(self, rule, given, named), None) is None

    __call__ = holds


@overload
def axiom(function: Callable[..., Claim], /) -> Axiom: ...
@overload
def axiom(
    *, reference: str = "", neutral: bool = False
) -> Callable[[Callable[..., Claim]], Axiom]: ...
def axiom(
    function: Callable[..., Claim] | None = None, /, *, reference: str = "", neutral: bool = False
) -> Any:
    """Make an axiom of a function. Its annotations say what the axiom quantifies over.

    `reference` names its source. `neutral=True` declares that renaming the players changes
    nothing, so that one case may stand for all its renamings. A verdict lists that as assumed.

    >>> from axioms import Player, Rule
    >>> @axiom
    ... def nobody_pays(phi: Rule, v: Game, i: Player):
    ...     return phi(v)[i] >= 0
    >>> nobody_pays.holds("shapley", Game.from_array([0, 1, 2, 10]))
    True
    """

    def make(definition: Callable[..., Claim]) -> Axiom:
        return Axiom(definition, reference, neutral=neutral)

    return make(function) if function else make
