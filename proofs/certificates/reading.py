"""The certificate format, and how its parts become games and numbers. Nothing is proved here."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from axioms.logic.terms import Variable, total, unknown
from axioms.scope import Scope
from shapley import Game, dividends
from shapley.errors import InputError, quoted
from shapley.limits import Limit
from shapley.numbers import Worth, parse_number
from shapley.players import Roster
from shapley.representations.sparse import Sparse

FORMAT = "shapley-axioms certificate"
VERSION = 2

FILE_BYTES = Limit(2**27, "bytes in a certificate")
TABLE_PLAYERS = Limit(16, "players for a certificate that lists coalitions")
CASE_PLAYERS = Limit(8, "players for an implication between axioms")


def fields(data: Any, what: str, required: Mapping[str, type], **optional: type) -> dict[str, Any]:
    """Check that `data` is an object with just these fields, each of its type."""
    if not isinstance(data, dict):
        raise InputError(f"{what} must be an object, not {quoted(data)}")
    for name in required.keys() - data.keys():
        raise InputError(f"{what} has no {quoted(name)}")
    for name, value in data.items():
        kind = required.get(name) or optional.get(name)
        if kind is None or not (kind is object or type(value) is kind):
            raise InputError(f"{what} cannot have {quoted(value)} as {quoted(name)}")
    return data


def read_scope(data: Any, universe: Roster) -> Scope:
    """The scope that a certificate declares, whose games are among the players of `universe`."""
    fields(data, "the scope", {"players": int, "universe": int, "baseline": bool, "domain": str})
    if not 1 <= data["players"] <= data["universe"] == len(universe):
        raise InputError(
            f'the scope needs 1 ≤ "players" ≤ "universe" = {len(universe)}, the number listed'
        )
    scope = Scope(data["players"], universe, data["baseline"])
    if data["domain"] != scope.domain.name:
        raise InputError(f"a certificate cannot have the domain {quoted(data['domain'])}")
    return scope


fraction = lru_cache(maxsize=2**16)(parse_number)


def read_number(data: Any) -> Worth:
    """An exact string, or a linear form: an exact string for each symbol, and "" for the constant.

    Whatever a certificate shows holds for all real values of its symbols.
    """
    if isinstance(data, str):
        return fraction(data)
    if isinstance(data, dict) and all(isinstance(c, str) for c in data.values()):
        return _linear_form(tuple(data.items()))
    raise InputError(f"{quoted(data)} is not an exact number: write it as a string")


@lru_cache(maxsize=2**12)
def _linear_form(coefficients: tuple[tuple[str, str], ...]) -> Worth:
    form = total(fraction(c) * unknown(Variable(symbol)) for symbol, c in coefficients)
    constant: Fraction | None = form.constant()
    return form if constant is None else constant


def read_game(data: Any, what: str, everyone: Roster | None = None) -> Game:
    """A game by its worths or its dividends. Inside a proof, "players" may be left out."""
    fields(data, what, {}, players=list, worths=dict, dividends=dict)
    if ("worths" in data) == ("dividends" in data) or not ("players" in data or everyone):
        raise InputError(f'{what} needs "players", and either "worths" or "dividends"')
    players = data["players"] if "players" in data or not everyone else everyone.players
    listed = {name: read_number(x) for name, x in data.get("worths", data.get("dividends")).items()}
    if "dividends" in data:
        return Game.from_dividends(listed, players)
    TABLE_PLAYERS.enforce(len(players))
    return in_dividends(Game.from_mapping(listed, players))


def in_dividends(v: Game) -> Game:
    """The same game, held in the one form in which the checker compares games."""
    return Game(v.roster, Sparse(len(v.players), dividends(v).terms()))
