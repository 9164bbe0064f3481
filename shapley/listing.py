"""From the ways in which people list worths to a roster and a table. Nothing is filled in."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from shapley import limits
from shapley.errors import InputError, quoted
from shapley.kernels.limbs import Array
from shapley.numbers import Worth, exact, readable
from shapley.players import Player, Roster, label, size_order, split_names
from shapley.representations.table import Table

Players = Iterable[Player] | int | None
Place = Callable[[int], str]
"""Names where entry number k stands, such as "line 7: ", to start an error message."""


def in_order(worths: Sequence[Any] | Array, players: Players, order: str) -> tuple[Roster, Table]:
    """Worths listed in binary or size order, with or without the empty coalition."""
    if order not in ("binary", "size"):
        raise InputError(f'the order is "binary" or "size", not {quoted(order)}')
    if getattr(worths, "ndim", 1) != 1:
        raise InputError(f"the worths must be one flat list, not of shape {np.shape(worths)}")
    count = len(worths)
    roster = Roster.of(max((count - 1).bit_length(), 1) if players is None else players)
    n = len(roster)
    limits.TABLE_PLAYERS.enforce(n)
    if count not in (2**n, 2**n - 1):
        raise InputError(f"{n} players have {2**n} worths, or {2**n - 1} without ∅; got {count}")
    table = Table.of(worths)
    values = table.values if count == 2**n else np.insert(table.values, 0, 0)
    if order == "size":
        listed, values = values, np.empty_like(values)
        values[np.fromiter(size_order(n), dtype=np.int64)] = listed
    return roster, Table(values, table.denominator)


def by_coalition(
    coalitions: Sequence[Any], worths: Sequence[Any], players: Players, place: Place | None = None
) -> tuple[Roster, Table]:
    """A worth for every coalition, in any order. Only the empty one may be missing."""
    roster, found = by_carrier(coalitions, worths, players, place)
    limits.LISTED_PLAYERS.enforce(len(roster))
    found.setdefault(0, 0)
    if gaps := 2 ** len(roster) - len(found):
        first = next(mask for mask in size_order(len(roster)) if mask not in found)
        others = f" and {gaps - 1:,} more" if gaps > 1 else ""
        raise InputError(
            f"the worth of {quoted(roster.name(first))}{others} is missing; "
            f"the players are {quoted(list(roster.players))}"
        )
    return roster, Table.of([found[mask] for mask in range(len(found))])


def by_carrier(
    coalitions: Sequence[Any], numbers: Sequence[Any], players: Players, place: Place | None = None
) -> tuple[Roster, dict[int, Worth]]:
    """A number for each of some coalitions, by mask. A repeat must agree."""
    roster = Roster.of(_players_of(coalitions) if players is None else players)
    found: dict[int, Worth] = {}
    for k, (coalition, given) in enumerate(zip(coalitions, numbers, strict=True)):
        try:
            members = _members(coalition)
            mask, number = roster.mask(members), exact(given)
            if mask.bit_count() != len(members):
                raise InputError("a player is named twice")
            if (first := found.setdefault(mask, number)) is not number and first != number:
                raise InputError(f"listed twice, with {readable(first)} and {readable(number)}")
        except InputError as error:
            where = place(k) if place else ""
            raise type(error)(f"{where}coalition {quoted(coalition)}: {error}") from None
    return roster, found


def _members(coalition: Any) -> Sequence[Any]:
    if isinstance(coalition, str):
        return split_names(coalition)
    return tuple(coalition) if isinstance(coalition, Iterable) else (coalition,)


def _players_of(coalitions: Sequence[Any]) -> list[Player]:
    """Numbers in rising order; names in the order of their own entries, then of appearance."""
    alone: dict[Any, None] = {}
    seen: dict[Any, None] = {}
    for coalition in coalitions:
        members = _members(coalition)
        if len(members) == 1:
            alone[members[0]] = None
        elif not all(map(seen.__contains__, members)):
            unordered = isinstance(coalition, set | frozenset)
            seen.update(dict.fromkeys(sorted(members, key=str) if unordered else members))
    labels = list(map(label, alone | seen))
    return sorted(labels) if all(isinstance(player, int) for player in labels) else labels
