"""What a definition can quantify over, read from the annotations of its parameters."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from itertools import accumulate, permutations, product
from typing import Any, TypeAlias

from axioms.logic.terms import Atom, Variable, term, unknown
from axioms.logic.valuation import Valuation
from shapley import Game, Payoffs, rules
from shapley.errors import InputError
from shapley.numbers import Worth
from shapley.players import Coalition, Player, Roster, size_order
from shapley.representations.dense import Dense

Rule: TypeAlias = Callable[[Game], Payoffs]
Permutation: TypeAlias = Mapping[Player, Player]
Real: TypeAlias = Fraction
Vector: TypeAlias = Mapping[Player, Fraction]
"""A real number for each player, such as a payoff vector."""

Arguments: TypeAlias = dict[str, Any]


class Kind(Enum):
    RULE = "Rule"
    GAME = "Game"
    PLAYER = "Player"
    COALITION = "Coalition"
    PERMUTATION = "Permutation"
    REAL = "Real"
    VECTOR = "Vector"

    @property
    def is_finite(self) -> bool:
        return self in (Kind.PLAYER, Kind.COALITION, Kind.PERMUTATION)


Parameters: TypeAlias = Mapping[str, Kind]

_ANNOTATIONS: Sequence[tuple[object, Kind]] = [
    *((kind.value, kind) for kind in Kind),  # As `from __future__ import annotations` leaves them.
    *((rule, Kind.RULE) for rule in (Rule, rules.Rule)),
    (Game, Kind.GAME),
    (Player, Kind.PLAYER),
    (Coalition, Kind.COALITION),
    (Permutation, Kind.PERMUTATION),
    *((real, Kind.REAL) for real in (Real, float, "float", "Fraction")),
    *((vector, Kind.VECTOR) for vector in (Vector, Payoffs, "Payoffs")),
]


def parameters_of(definition: Callable[..., Any], first: Kind) -> dict[str, Kind]:
    """The kind of each parameter. The first needs no annotation. One with a default is constant."""
    found: dict[str, Kind] = {}
    for name, parameter in inspect.signature(definition).parameters.items():
        if parameter.default is not parameter.empty:
            continue
        written = parameter.annotation
        written = written.rpartition(".")[2] if isinstance(written, str) else written
        kinds = [kind for annotation, kind in _ANNOTATIONS if annotation == written]
        if not kinds and (found or written is not parameter.empty):
            raise InputError(
                f"{rules.name_of(definition)}: annotate the parameter {name} as one of "
                + ", ".join(kind.value for kind in Kind)
            )
        found[name] = kinds[0] if kinds else first
    return found


def general_game(name: str, roster: Roster, *, baseline: bool = False) -> Game:
    """The game whose worths are the unknowns `Variable(name, mask)`."""
    worths: list[Worth] = [unknown(Variable(name, mask)) for mask in range(roster.everyone + 1)]
    return Game(roster, Dense.of(worths if baseline else [Fraction(0), *worths[1:]]))


def unknowns(parameters: Parameters, roster: Roster, *, baseline: bool = False) -> Arguments:
    """A fully general value for each game, real number and vector."""
    found: Arguments = {}
    for name, kind in parameters.items():
        if kind is Kind.GAME:
            found[name] = general_game(name, roster, baseline=baseline)
        elif kind is Kind.REAL:
            found[name] = unknown(Variable(name))
        elif kind is Kind.VECTOR:
            found[name] = {i: unknown(Variable(name, k)) for k, i in enumerate(roster.players)}
    return found


def evaluated(argument: Any, valuation: Valuation) -> Any:
    """An argument with numbers in the place of its unknowns."""
    if isinstance(argument, Game):
        return Game(argument.roster, Dense.of(list(map(valuation.value, argument.worths()))))
    if isinstance(argument, dict):
        return {key: evaluated(entry, valuation) for key, entry in argument.items()}
    return valuation.value(argument) if isinstance(argument, Fraction) else argument


def fresh(arguments: Arguments) -> Arguments:
    """Vectors and permutations are copied, so that no call sees what another did to them."""
    return {name: dict(x) if isinstance(x, dict) else x for name, x in arguments.items()}


def as_terms(argument: Any) -> Any:
    """An argument with its numbers as terms, which know of rounding and of division by 0."""
    if isinstance(argument, Game):
        return Game(argument.roster, Dense.of(list(map(term, argument.worths()))))
    if isinstance(argument, dict):
        return {key: as_terms(entry) for key, entry in argument.items()}
    return term(argument) if isinstance(argument, Fraction) else argument


def assignment(parameters: Parameters, arguments: Arguments) -> dict[Atom, Fraction]:
    """The values of the `unknowns` that give these arguments."""
    values: dict[Atom, Fraction] = {}
    for name, kind in parameters.items():
        if kind in (Kind.GAME, Kind.REAL, Kind.VECTOR):
            given = arguments[name]
            numbers = (
                given.worths()
                if kind is Kind.GAME
                else [given]
                if kind is Kind.REAL
                else given.values()
            )
            values |= {Variable(name, k): number for k, number in enumerate(numbers)}
    return values


def choices(
    parameters: Parameters, roster: Roster, *, up_to_renaming: bool = False
) -> Iterator[Arguments]:
    """Every way to fill the players, coalitions and permutations.

    With `up_to_renaming`, every way is among them after some renaming of the players.
    """
    finite = [(name, kind) for name, kind in parameters.items() if kind.is_finite]

    def extend(chosen: Arguments, alike: list[tuple[Player, ...]]) -> Iterator[Arguments]:
        if len(chosen) == len(finite):
            yield chosen
            return
        name, kind = finite[len(chosen)]
        for value in _options(kind, roster, alike):
            parts: list[tuple[Player, ...]]
            if kind is Kind.PERMUTATION:
                parts = [(i,) for i in roster.players]
            else:
                inside = value if kind is Kind.COALITION else {value}
                parts = [
                    tuple(i for i in g if (i in inside) == side) for g in alike for side in (1, 0)
                ]
            yield from extend({**chosen, name: value}, [part for part in parts if part])

    return extend({}, [roster.players] if up_to_renaming else [(i,) for i in roster.players])


def _options(kind: Kind, roster: Roster, alike: list[tuple[Player, ...]]) -> Iterator[Any]:
    """The values of one parameter, when the players within each group are interchangeable."""
    players = roster.players
    if kind is Kind.PLAYER:
        yield from sorted((group[0] for group in alike), key=players.index)
    elif kind is Kind.COALITION and len(alike) == len(players):
        yield from (frozenset(roster.members(mask)) for mask in size_order(len(players)))
    elif kind is Kind.COALITION:
        for counts in product(*(range(len(group) + 1) for group in alike)):
            yield frozenset(i for group, k in zip(alike, counts, strict=True) for i in group[:k])
    elif len(alike) > 1:
        yield from (dict(zip(players, images, strict=True)) for images in permutations(players))
    else:
        for lengths in _partitions(len(players), len(players)):  # One for each cycle type.
            cycles = [
                players[end - k : end] for k, end in zip(lengths, accumulate(lengths), strict=True)
            ]
            yield {i: cycle[k - 1] for cycle in cycles for k, i in enumerate(cycle)}


def _partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    for part in range(1, min(total, largest) + 1):
        yield from ((part, *rest) for rest in _partitions(total - part, part))
