"""The games on which payoffs are compared with the exact value.

Each family varies one thing, so that different faults fail different checks. Within a family,
boundary games come first and random ones follow.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import count, cycle
from random import Random
from typing import Any, NamedTuple

from axioms.catalog.domains import all_games
from axioms.strategies.sampler import Sampler
from axioms.testing.forms import Encoding
from axioms.testing.subject import Subject
from shapley import Game, unanimity_game
from shapley.players import Roster, size_order

MOST_CONSTRAINED_PLAYERS = 8
"""The most players for which games are built to meet a premise or to lie in a domain."""

_NAMES = ("zinc", "age", "x10", "x2", "Mass", "income", "b", "a", "tilt", "city", "x1", "dose")
_ENCODINGS = (
    Encoding(1.7e9 + 3600, 1.7e9),  # Two timestamps, an hour apart.
    Encoding(0.0, 1.0),
    Encoding(-3.5, 2.25),
    Encoding(1e-9, 0.0),
)


class Trial(NamedTuple):
    """Games to be played one after the other."""

    games: Sequence[Game]
    encoding: Encoding = Encoding()


class GameFactory:
    """Ordinary games of the players 1 to n, from which the families are made."""

    def __init__(self, n: int, check: str, subject: Subject) -> None:
        self.n, self.roster, self.domain = n, Roster.of(n), subject.domain
        # No game depends on which other checks or sizes have run.
        self.rng = Random(f"{subject.contract.seed} {check} {n}")

    def additive(self) -> Game:
        return Game.from_dividends({(i,): 10 * i for i in self.roster.players}, self.n)

    def unanimity(self, size: int) -> Game:
        return unanimity_game(self.n, self.rng.sample(self.roster.players, size))

    def by_size(self, worth: Callable[[int], int]) -> Game:
        return Game.from_array([worth(mask.bit_count()) for mask in range(2**self.n)])

    def dense(self, low: int = 1, high: int = 20) -> Game:
        """Independent worths, and so interactions of every order."""
        if self.domain is not all_games:
            return self.drawn(units=[Fraction(1)])
        return Game.from_array([0, *self.rng.choices(range(low, high + 1), k=2**self.n - 1)])

    def drawn(self, **options: Sequence[Fraction]) -> Game:
        """A random game of the domain. Where none can be drawn, a unanimity game."""
        can_draw = self.n <= MOST_CONSTRAINED_PLAYERS or self.domain is all_games
        case = self._sampler.draw(self.rng, **options) if can_draw else None
        return case["v"] if case else self.unanimity(self.rng.randint(1, self.n))

    def ordinary(self) -> Iterator[Game]:
        yield self.additive()
        yield from (self.dense() for _ in count())

    @cached_property
    def _sampler(self) -> Sampler:
        return Sampler(None, self.roster, self.domain, baseline=False)


class GameFamily(NamedTuple):
    name: str
    description: str
    trials: Callable[[GameFactory], Iterator[Game | Trial]]


FAMILIES: list[GameFamily] = []


def _family(trials: Callable[[GameFactory], Iterator[Game | Trial]]) -> GameFamily:
    name = "value-" + trials.__name__.replace("_", "-")
    FAMILIES.append(GameFamily(name, trials.__doc__ or "", trials))
    return FAMILIES[-1]


@_family
def every_size(factory: GameFactory) -> Iterator[Game]:
    """Additive, unanimity and dense games of every size."""
    yield factory.additive()
    yield factory.dense()
    yield factory.unanimity(factory.n)
    yield factory.by_size(lambda s: s)
    yield from (factory.dense() for _ in count())


@_family
def interactions(factory: GameFactory) -> Iterator[Game]:
    """One interaction at a time, of every order."""
    if factory.n > 3:
        yield from (factory.unanimity(size) for size in range(factory.n, 0, -1))
    else:
        carriers = [mask for mask in size_order(factory.n) if mask]
        yield from (
            unanimity_game(factory.n, factory.roster.members(mask)) for mask in reversed(carriers)
        )


@_family
def ties(factory: GameFactory) -> Iterator[Game]:
    """Worths that are zero or tied."""
    yield factory.by_size(lambda s: 0)
    yield factory.by_size(lambda s: int(s > 0))
    yield factory.by_size(lambda s: int(2 * s > factory.n))
    yield factory.by_size(lambda s: int(0 < s < factory.n))
    yield from (factory.dense(0, 1) for _ in count())


@_family
def negative(factory: GameFactory) -> Iterator[Game]:
    """Negative worths."""
    yield -factory.additive()
    for _ in count():
        yield from (factory.dense(-20, 20), -factory.dense())


@_family
def baseline(factory: GameFactory) -> Iterator[Game]:
    """A worth for the empty coalition."""
    yield from map(Game.shift, factory.ordinary(), cycle([100, -30, Fraction(1, 2), 10**4]))


@_family
def tiny(factory: GameFactory) -> Iterator[Game]:
    """Worths of the order of 1e-7 and far below."""
    yield from (v / 10**k for v, k in zip(factory.ordinary(), cycle([13, 8, 30])))


@_family
def large(factory: GameFactory) -> Iterator[Game]:
    """Worths of the order of 1e10 and far above."""
    yield from (v * 10**k for v, k in zip(factory.ordinary(), cycle([9, 20])))


@_family
def names(factory: GameFactory) -> Iterator[Game]:
    """Named or numbered players, in shuffled order."""
    pools: list[Sequence[Any]] = [_NAMES, range(factory.n), range(5, 200, 7)]
    for v, pool in zip(factory.ordinary(), cycle(pools)):
        labels = factory.rng.sample(pool, factory.n)
        if labels == sorted(labels):
            labels.reverse()
        yield Game(Roster.of(labels), v.representation)


@_family
def in_a_row(factory: GameFactory) -> Iterator[Trial]:
    """Games that a cache could confuse, one after the other."""
    for v in factory.ordinary():
        rotated = v.permute({i: i % factory.n + 1 for i in v.players})
        yield Trial([v, rotated, 2 * v, v])


@_family
def model_inputs(factory: GameFactory) -> Iterator[Trial]:
    """A model whose inputs are not 0 and 1."""
    for v in factory.ordinary():
        yield from (Trial([v], encoding) for encoding in _ENCODINGS)


@_family
def random(factory: GameFactory) -> Iterator[Game]:
    """Random games of every sign, scale and shape."""
    yield from (factory.drawn() for _ in count())


@_family
def many_players(factory: GameFactory) -> Iterator[Game]:
    """Up to 1,000 players, in games given by a few dividends."""
    players, rng = factory.roster.players, factory.rng
    for _ in count():
        sizes = [1, 1, 2, 3, 10, factory.n // 2, factory.n]
        terms = {frozenset(rng.sample(players, size)): rng.randint(1, 9) for size in sizes}
        yield Game.from_dividends(terms, factory.n)
        yield factory.unanimity(2)
