"""Making failing games small: fewer players, then fewer dividends, then plainer ones."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias, TypeVar

from shapley import Game, dividends
from shapley.errors import LimitError
from shapley.players import Roster, size_key
from shapley.representations.sparse import Sparse

T = TypeVar("T")
Games: TypeAlias = Sequence[Game]

_SECONDS = 3.0


def shrink(
    games: Games, found: T, attempt: Callable[[Games], T | None], *, keep_players: bool = False
) -> T:
    """What `attempt` finds in the simplest games in which it finds anything.

    Games change together where they can, which tends to keep a premise that relates them true.
    """
    deadline = time.monotonic() + _SECONDS
    moves = [*([] if keep_players else [_fewer_players]), _fewer_dividends, _plainer_dividends]
    tried = set()
    while True:
        for simpler in (candidate for move in moves for candidate in move(games)):
            if time.monotonic() > deadline:
                return found
            if (key := tuple(simpler)) not in tried:
                tried.add(key)
                with suppress(LimitError):
                    if (again := attempt(simpler)) is not None:
                        games, found = simpler, again
                        break
        else:
            return found


def _runs(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """All, then halves, quarters and so on down to single items. Later runs come first."""
    length = len(items)
    while length:
        yield from (items[max(end - length, 0) : end] for end in range(len(items), 0, -length))
        length //= 2


def _fewer_players(games: Games) -> Iterator[Games]:
    players = games[0].players
    is_numbered = players == tuple(range(1, len(players) + 1))
    for leaving in _runs(players):
        if staying := len(players) - len(leaving):
            smaller = [v.without(leaving) for v in games]
            roster = Roster.of(staying) if is_numbered else smaller[0].roster
            yield [Game(roster, v.representation) for v in smaller]


def _with_terms(v: Game, terms: dict[int, Fraction]) -> Game:
    return Game(v.roster, Sparse.of(len(v.players), terms.items()))


def _fewer_dividends(games: Games) -> Iterator[Games]:
    terms = [dividends(v).terms() for v in games]
    everywhere = set(range(len(games)))
    for changed in [everywhere, *({k} for k in everywhere if len(games) > 1)]:
        carriers = sorted({carrier for k in changed for carrier in terms[k]}, key=size_key)
        for dropped in map(set, _runs(carriers)):
            yield [
                _with_terms(v, {c: d for c, d in terms[k].items() if c not in dropped})
                if k in changed
                else v
                for k, v in enumerate(games)
            ]


def _plainer_dividends(games: Games) -> Iterator[Games]:
    terms = [dividends(v).terms() for v in games]
    amounts = sorted({d for of_game in terms for d in of_game.values()})
    for plainer in (lambda d: Fraction(1), lambda d: d / abs(d), _power_of_ten):
        for changed in map(set, _runs([d for d in amounts if plainer(d) != d])):
            yield [
                _with_terms(v, {c: plainer(d) if d in changed else d for c, d in of_game.items()})
                for v, of_game in zip(games, terms, strict=True)
            ]


def _power_of_ten(amount: Fraction) -> Fraction:
    """The next one in the direction of ±1."""
    exponent = math.log10(abs(amount))
    nearer = math.ceil(abs(exponent) - 1e-9) - 1 if exponent else 0
    return amount / abs(amount) * Fraction(10) ** int(math.copysign(max(nearer, 0), exponent))
