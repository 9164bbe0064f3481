"""Pools: finite sets of related games, on which axioms are instantiated."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, product
from typing import Any, TypeAlias

from axioms.logic.rows import Row, add, scaled
from axioms.logic.terms import ONE
from proofs.reasoning.algebra.rows import PRIME, UNIT, fingerprint, number_of, row_of, weight
from shapley import Game, dividends
from shapley.players import Roster, bits, size_order
from shapley.representations.sparse import Sparse

Basis: TypeAlias = Mapping[int, Row]
"""For each carrier T, the dividends of a game: 1 on T, and 0 except on supersets of T."""


class PoolGame:
    """A game in a pool. Each dividend is a row over symbols."""

    def __init__(self, roster: Roster, terms: Mapping[int, Row]) -> None:
        self.roster = roster
        self.terms = {carrier: row for carrier, row in terms.items() if row}
        self.fingerprints = {carrier: fingerprint(row) for carrier, row in self.terms.items()}
        self.key = roster.players, sum(weight(c) * x for c, x in self.fingerprints.items()) % PRIME

    @staticmethod
    def of(v: Game) -> "PoolGame":
        return PoolGame(v.roster, {c: row_of(d) for c, d in dividends(v).terms().items()})

    @cached_property
    def game(self) -> Game:
        terms = {c: number_of(self.terms[c]) for c in sorted(self.terms)}
        return Game(self.roster, Sparse(len(self.roster), terms))

    def among(self, roster: Roster) -> "PoolGame":
        """The same game, joined by the other players of `roster` as null players."""
        moved = {roster.mask(self.roster.members(c)): row for c, row in self.terms.items()}
        return PoolGame(roster, moved)

    def plus(self, other: "PoolGame", times: Any = 1) -> "PoolGame":
        terms = {carrier: dict(row) for carrier, row in self.terms.items()}
        for carrier, row in other.terms.items():
            add(terms.setdefault(carrier, {}), row, times)
        return PoolGame(self.roster, terms)


class Pool:
    """Each game once, the simplest first. `Payoff(k, _)` is paid in `members[k]`."""

    def __init__(self, members: Iterable[PoolGame]) -> None:
        distinct = {member.key: member for member in members}.values()
        self.members = sorted(distinct, key=lambda m: (len(m.roster), len(m.terms)))
        self.position = {member.key: k for k, member in enumerate(self.members)}
        self.by_players: dict[tuple[Any, ...], list[int]] = {}
        for k, member in enumerate(self.members):
            self.by_players.setdefault(member.roster.players, []).append(k)

    def __len__(self) -> int:
        return len(self.members)

    @property
    def has_numbers(self) -> bool:
        """Whether no game has a symbol."""
        return all(row.keys() == {ONE} for v in self.members for row in v.terms.values())


def subgames(v: PoolGame) -> list[PoolGame]:
    return [PoolGame.of(v.game.restrict(S)) for S in v.game.coalitions() if S]


def unanimity_basis(n: int) -> Basis:
    return {carrier: {carrier: UNIT} for carrier in size_order(n)}


def standard_basis(n: int) -> Basis:
    """The games that are 1 on one coalition and 0 on all others, after the constant game."""
    masks = list(size_order(n))
    return {
        T: {S: UNIT * (-1) ** (S ^ T).bit_count() for S in masks if S & T == T} if T else {0: UNIT}
        for T in masks
    }


def expansion(v: PoolGame, basis: Basis) -> dict[int, PoolGame]:
    """The terms of the game in this basis, by carrier."""
    terms = {}
    for carrier, game in basis.items():
        if amount := v.terms.get(carrier):
            terms[carrier] = PoolGame(v.roster, {c: scaled(amount, x) for c, x in game.items()})
            v = v.plus(terms[carrier], -1)
    return terms


def partial_sums(v: PoolGame, basis: Basis) -> list[PoolGame]:
    """Each term, and the sums of the first so many: the games of Shapley's proof."""
    terms = expansion(v, basis).values()
    return [*terms, *accumulate(terms, PoolGame.plus)]


def upper_sums(v: PoolGame, basis: Basis) -> list[PoolGame]:
    """For each coalition, the terms whose carrier contains it: the games of Young's proof."""
    terms, sums = expansion(v, basis), []
    for common in basis:
        sums.append(PoolGame(v.roster, {}))
        for carrier, term in terms.items():
            if carrier & common == common:
                sums[-1] = sums[-1].plus(term)
    return sums


def chains(v: PoolGame, basis: Basis) -> list[PoolGame]:
    """The `upper_sums`, and the way from each to the next ones, a term at a time."""
    terms = expansion(v, basis)
    games: list[PoolGame] = []
    for common, game in zip(basis, upper_sums(v, basis), strict=True):
        for k in bits(v.roster.everyone & ~common):
            rest = [term for c, term in terms.items() if c & (common | 1 << k) == common]
            games += accumulate(rest, lambda left, term: left.plus(term, -1), initial=game)
    return games


def small_games(roster: Roster, worths: range, *, monotone: bool) -> Iterator[PoolGame]:
    """All games with these worths, or all monotone ones."""
    n, one = len(roster), row_of(1)

    def tables(table: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if (mask := len(table)) == 1 << n:
            yield table
            return
        least = max(table[mask ^ 1 << k] for k in bits(mask)) if monotone else worths.start
        for worth in range(least, worths.stop):
            yield from tables((*table, worth))

    for table in map(list, tables((0,))):
        for k, mask in product(range(n), range(1 << n)):
            table[mask] -= table[mask ^ 1 << k] if mask >> k & 1 else 0
        yield PoolGame(roster, {mask: scaled(one, d) for mask, d in enumerate(table)})
