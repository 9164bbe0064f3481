"""Ordinary cases for real runs: small whole, tied, fractional and large games.

They are made without any reading of the axiom, so they share no mistake with a symbolic run.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

from axioms.kinds import GAME, PLAYER, Finite, Numeric
from axioms.parameters import Arguments, Parameters
from shapley import Game
from shapley.players import Player, Roster
from shapley.representations.dense import Dense

Worths = Callable[[int], Fraction | int]

_NUMBERS = list(map(Fraction, ["2", "-1", "0", "1", "1/3", "7/2"]))


def _by_dividends(roster: Roster, dividend: Callable[[], int]) -> Worths:
    masks = range(roster.everyone + 1)
    terms = {carrier: dividend() for carrier in masks[1:]}
    return lambda mask: sum(d for carrier, d in terms.items() if carrier & mask == carrier)


def _shapes(rng: Random, roster: Roster) -> list[Worths]:
    votes = [rng.randint(0, 3) for _ in roster.players]
    return [
        lambda mask: rng.randint(-9, 9),
        lambda mask: rng.randint(0, 1),
        lambda mask: Fraction(rng.randint(-40, 90), rng.choice([2, 3, 7, 10])),
        lambda mask: rng.randint(-9, 9) * 10**9 + rng.randint(0, 9),
        # These two are convex and simple, so that narrow domains get games too.
        _by_dividends(roster, lambda: rng.choice([0, 0, 1, 2, 6])),
        lambda mask: int(2 * sum(w for k, w in enumerate(votes) if mask >> k & 1) > sum(votes)),
    ]


def _game(
    rng: Random, roster: Roster, shape: Worths, pair: Sequence[Player], baseline: bool
) -> Game:
    """Now and then the first of the `pair` is a null player, or the two are interchangeable."""
    worths = [shape(mask) if mask or baseline else 0 for mask in range(roster.everyone + 1)]
    i, j = (roster.mask([player]) for player in pair)
    tie = rng.randrange(3)
    if tie == 1:
        worths = [worths[mask & ~i] for mask in range(len(worths))]
    elif tie == 2:
        worths = [
            worths[mask ^ i ^ j if mask & (i | j) == i else mask] for mask in range(len(worths))
        ]
    return Game(roster, Dense.of(worths))


def _related(rng: Random, v: Game) -> Game:
    """The game less something in one coalition, or in all that contain it."""
    carrier, loss, whole = rng.randint(1, v.roster.everyone), rng.randint(0, 2), rng.random() < 0.5
    lowered = (
        x - loss * (mask & carrier == carrier if whole else mask == carrier)
        for mask, x in enumerate(v.worths())
    )
    return Game(v.roster, Dense.of(list(lowered)))


@lru_cache(maxsize=256)
def _round(roster: Roster, baseline: bool, seed: int) -> list[tuple[list[Player], list[Game]]]:
    """For each shape: two players, a game, and games to compare with it. All axioms share these."""
    rng, players, found = Random(f"{len(roster)} {seed}"), roster.players, []
    for shape in _shapes(rng, roster):
        pair = (rng.sample(players, len(players)) * 2)[:2]
        v = _game(rng, roster, shape, pair, baseline)
        w = _game(rng, roster, shape, pair, baseline) if rng.random() < 0.4 else _related(rng, v)
        found.append((pair, [v, w]))
    return found


def probe_cases(
    parameters: Parameters, roster: Roster, *, baseline: bool, rounds: int
) -> Iterator[Arguments]:
    """Six cases a round, always the same ones."""
    rng, players = Random(len(roster)), roster.players
    for pair, games in (each for k in range(rounds) for each in _round(roster, baseline, k)):
        case: Arguments = {}
        for name, kind in parameters.items():
            earlier = sum(parameters[other] is kind for other in case)
            if kind is GAME:
                case[name] = games[earlier] if earlier < 2 else _related(rng, games[1])
            elif kind is PLAYER:
                case[name] = pair[earlier] if earlier < 2 else rng.choice(players)
            elif isinstance(kind, Finite):
                case[name] = kind.drawn(rng, roster)
            elif isinstance(kind, Numeric):
                case[name] = kind.built(rng.choices(_NUMBERS, k=kind.size(roster)), roster)
        yield case
