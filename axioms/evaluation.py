"""Axioms evaluated on given games, with the real rule. Every counterexample passes through here."""

import traceback
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from axioms.domains import Domain, is_known
from axioms.language import Axiom, Instance, UnknownRule
from axioms.logic.claims import all_of, implies
from axioms.logic.context import Unfollowable, place
from axioms.logic.paths import Path
from axioms.logic.terms import Atom, Payoff
from axioms.logic.valuation import Valuation
from axioms.parameters import Arguments, Kind, choices, evaluated
from axioms.rounding import tolerance
from axioms.violation import Breach, Violation, describe
from shapley import Game, Payoffs, rules
from shapley.errors import InputError, ShapleyError, quoted
from shapley.numbers import exact, noting_floats


class UndefinedError(ShapleyError):
    """The rule raised, or returned no finite payoffs, on `game`."""

    def __init__(self, game: Game, reason: str) -> None:
        super().__init__(game, reason)
        self.game, self.reason = game, reason

    def __str__(self) -> str:
        return f"the rule {self.reason}, on {self.game!r}"


class Observed(NamedTuple):
    """What a rule really returned, and how much of it may be rounding."""

    payoffs: list[Fraction]
    tolerance: Fraction


def observe(rule: rules.RuleFunction, v: Game) -> Observed:
    try:
        # Payoffs that the library made exact may still have been through floats.
        with noting_floats() as floats:
            returned = rule(v)
            # A generator runs, and may raise, only when it is read.
            returned = list(returned) if isinstance(returned, Iterator) else returned
    except (Exception, SystemExit) as error:
        last = traceback.extract_tb(error.__traceback__)[1:]
        own = [f for f in last if not f.filename.endswith("fractions.py")][-1:]
        where = (
            ""
            if isinstance(error, ShapleyError)
            else "".join(f" ({place(f.filename, f.lineno)})" for f in own)
        )
        raise UndefinedError(v, f"raises {type(error).__name__}: {error}{where}") from error
    try:
        listed = rules.amounts(returned, v)
        with noting_floats() as returned_floats:
            payoffs = list(map(exact, listed))
        if any(isinstance(x, str) for x in listed) or set(map(type, payoffs)) != {Fraction}:
            raise InputError(f"{quoted(listed)} are not all numbers")
    except InputError as error:
        raise UndefinedError(v, f"returns no finite payoffs: {error}") from error
    return Observed(payoffs, tolerance(v, payoffs, floats + returned_floats))


class _Outside(BaseException):
    """The axiom asked about a game outside the domain, so this case says nothing."""


class Evaluator:
    """Evaluates axioms for one rule, on a domain. The rule is asked once about each game."""

    def __init__(
        self, rule: rules.RuleFunction, domain: Domain | None = None, *, baseline: bool = True
    ) -> None:
        self._rule, self._domain, self._baseline = rule, domain, baseline
        self._seen: dict[Game, Observed] = {}

    def admits(self, v: Game) -> bool:
        return (self._baseline or v.baseline == 0) and (not self._domain or v in self._domain)

    def observe(self, v: Game) -> Observed:
        if v not in self._seen:
            if not self.admits(v):
                raise _Outside
            self._seen[v] = observe(self._rule, v)
        return self._seen[v]

    def breach(self, axiom: Axiom, arguments: Arguments) -> Breach | None:
        """How the axiom fails for these arguments, if it surely does. Raises `UndefinedError`."""
        try:
            found = self._breach(axiom, arguments)
        except _Outside:
            return None
        return (
            found
            if found and all(self.admits(arguments[v]) for v in axiom.named(Kind.GAME))
            else None
        )

    def _breach(self, axiom: Axiom, arguments: Arguments) -> Breach | None:
        valuation = Valuation({})
        games: list[Game] = []

        def apply_rule(k: int, game: Game) -> None:
            games.append(game if is_known(game) else evaluated(game, valuation))
            payoffs, error = self.observe(games[k])
            for position, amount in enumerate(payoffs):
                valuation.values[Payoff(k, position)] = amount
                if error:
                    valuation.errors[Payoff(k, position)] = error

        def plainly(game: Game) -> Payoffs:
            phi(game)
            return Payoffs(game, self.observe(game).payoffs)

        # Payoffs stay unknowns with known values, so that the claim shows whose payoff is wrong.
        phi = UnknownRule(apply_rule)
        try:
            path = Path(valuation, eager=False).follow(lambda: axiom.about(phi, arguments))
        except Unfollowable:
            path = Path(None, eager=False).follow(lambda: axiom.about(plainly, arguments))
            if valuation.errors:
                return None  # Bare floats: there is no telling a violation from rounding.
        if isinstance(path.error, UndefinedError):
            raise path.error
        if (claim := axiom.claim_on(path)) is None:
            return None
        if path.floats and games:  # The axiom's own arithmetic may have rounded.
            slack = max(tolerance(game, [], list(path.floats)) for game in games)
            paid: list[Atom] = [atom for atom in valuation.values if isinstance(atom, Payoff)]
            errors = {atom: max(slack, valuation.errors.get(atom, 0)) for atom in paid}
            valuation = Valuation({atom: valuation.values[atom] for atom in paid}, errors)
        claim = implies(all_of(path.conditions), claim)
        if valuation.truth(claim) is not False:
            return None
        return Breach(axiom, arguments, Instance(claim, phi.calls), games, valuation)


def violations(
    axiom: Axiom, rule: Any, given: Sequence[Any], named: Mapping[str, Any]
) -> Iterator[Violation]:
    """See `Axiom.violations`."""
    arguments = _bind(axiom, given, named)
    first: Game = arguments[axiom.named(Kind.GAME)[0]]
    is_rule = isinstance(rule, str) or callable(rule)
    phi = rules.find(rule) if is_rule else _paying(rule, first, axiom)
    evaluator = Evaluator(phi)
    left_open = {name: kind for name, kind in axiom.parameters.items() if name not in arguments}
    told = set()
    for chosen in choices(left_open, first.roster):
        try:
            breach = evaluator.breach(axiom, arguments | chosen)
        except UndefinedError as error:
            raise error if is_rule else error.__cause__ or error from None
        if breach:
            violation = describe(breach)
            # The pairs (i, j) and (j, i) often tell of the same wrong.
            story = violation.wronged, violation.amount, frozenset(map(repr, chosen.values()))
            if story not in told:
                told.add(story)
                yield violation


def _paying(payoffs: Any, v: Game, axiom: Axiom) -> rules.RuleFunction:
    def rule(game: Game) -> Any:
        if game != v:
            raise InputError(f"{axiom.name} compares several games: give a rule, not payoffs")
        return payoffs

    return rule


def _bind(axiom: Axiom, given: Sequence[Any], named: Mapping[str, Any]) -> Arguments:
    arguments = dict(zip(axiom.parameters, given, strict=False)) | dict(named)
    needed = axiom.named(Kind.GAME, Kind.REAL, Kind.VECTOR)
    if len(arguments) < len(given) + len(named) or not (
        set(needed) <= arguments.keys() <= axiom.parameters.keys()
    ):
        raise InputError(f"{axiom.name} takes a rule, then {', '.join(axiom.parameters)}")
    for name in axiom.named(Kind.GAME):
        if not isinstance(arguments[name], Game) or not is_known(arguments[name]):
            raise InputError(f"{axiom.name}: {name} must be a Game whose worths are numbers")
    first: Game = arguments[axiom.named(Kind.GAME)[0]]
    convert: dict[Kind, Any] = {
        Kind.GAME: lambda w: (
            w if w.players == first.players else Game(first.roster, w.in_order_of(first))
        ),
        Kind.PLAYER: lambda i: first.players[first.roster.index(i)],
        Kind.COALITION: lambda S: frozenset(first.roster.members(first.roster.mask(S))),
        Kind.PERMUTATION: lambda pi: {i: i for i in first.players} | dict(pi),
        Kind.REAL: exact,
        Kind.VECTOR: lambda x: dict(Payoffs(first, rules.amounts(x, first))),
    }
    return {name: convert[axiom.parameters[name]](value) for name, value in arguments.items()}
