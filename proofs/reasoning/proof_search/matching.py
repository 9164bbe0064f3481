"""Finding the instances of a pattern whose games all lie in a pool."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from math import lcm
from typing import Any, NamedTuple

from axioms.kinds import VECTOR, Vector
from axioms.logic.claims import Comparison
from axioms.logic.rows import Row
from axioms.logic.terms import ONE, Payoff, term
from proofs.certificates.cases import Assumptions
from proofs.reasoning.algebra.rows import PRIME, UNIT, Constraint, number_of, row_of
from proofs.reasoning.proof_search.patterns import Pattern, at, test
from proofs.reasoning.proof_search.pools import Pool, PoolGame
from shapley.budget import Budget
from shapley.kernels.limbs import Array
from shapley.kernels.simplex import minimise
from shapley.representations.dense import whole_numbers

# Past these amounts of work, only the pairs with one of the simplest games are formed.
_ALIKE_PAIRS, _ALL_PAIRS, _COMPARISONS = 36, 300_000, 160_000


class Match(NamedTuple):
    """An instance of an axiom: a pattern, and the positions of its games in the pool."""

    pattern: Pattern
    games: tuple[int, ...]
    witnesses: Mapping[Any, Row]

    def conclusions(self, pool: Pool) -> Iterator[Constraint]:
        games = [pool.members[k] for k in self.games]
        for row, sign in self.pattern.conclusions:
            paid = {
                key: {Payoff(self.games[key.call], key.position): UNIT}
                for key in row
                if type(key) is Payoff
            }
            yield Constraint(at(row, games, {**self.witnesses, **paid}), sign)


def matches(
    pattern: Pattern, pool: Pool, assumed: Assumptions, vectors: Sequence[Vector], budget: Budget
) -> Iterator[Match]:
    """Where a premise needs a vector and the games are not numbers, the `vectors` are tried."""
    finder = _WitnessFinder(pattern) if pattern.witnesses else None
    for positions in _join(pattern, pool, budget):
        budget.left()
        games = [pool.members[k] for k in positions]
        for witnesses in finder.candidates(games, vectors) if finder else [{}]:
            if _premises_hold(pattern, games, witnesses, assumed):
                yield Match(pattern, positions, witnesses)
                break


def _join(pattern: Pattern, pool: Pool, budget: Budget) -> list[tuple[int, ...]]:
    """The tuples of games that meet the pattern's equations, by one hash join for each game."""
    found: list[tuple[int, ...]] = [()]
    members = pool.members
    for k, (roster, folded) in enumerate(zip(pattern.rosters, pattern.tests, strict=True)):
        budget.left()
        offered: dict[int, list[int]] = {}
        for position in pool.by_players.get(roster.players, ()):
            offered.setdefault(test(folded, k, members[position]), []).append(position)
        earlier = [
            {p: test(folded, j, members[p]) for p in {chosen[j] for chosen in found}}
            for j in range(k)
        ]
        needed: dict[int, list[tuple[int, ...]]] = {}
        for chosen in found:
            if (lacking := -sum(map(dict.__getitem__, earlier, chosen)) % PRIME) in offered:
                needed.setdefault(lacking, []).append(chosen)
        # Games that one equation makes alike need not all be paired: a hub links them as well.
        is_last = k == len(pattern.rosters) - 1
        most = _ALIKE_PAIRS if is_last else _ALL_PAIRS
        most = _COMPARISONS // max(4, len(pattern.inequalities)) if pattern.inequalities else most
        found = [
            (*chosen, position)
            for value, so_far in needed.items()
            for chosen, position in _pairs(so_far, offered[value], most)
        ]
    return found


def _pairs(left: Sequence[Any], right: Sequence[int], most: int) -> Iterator[tuple[Any, int]]:
    if len(left) * len(right) <= most:
        return product(left, right)
    hubs = max(2, most // (len(left) + len(right)))
    return chain(product(left[:hubs], right), product(left[hubs:], right[:hubs]))


def _premises_hold(
    pattern: Pattern, games: Sequence[PoolGame], witnesses: Mapping[Any, Row], assumed: Assumptions
) -> bool:
    for row, sign in pattern.inequalities:
        premise = Constraint(at(row, games, witnesses), sign)
        if premise.truth is None and assumed.premises:
            difference = term(number_of(premise.row))
            if not assumed.entail(Comparison(sign, difference, term(0), difference)):
                return False
        elif not premise.truth:
            return False
    if not pattern.other_premises:
        return True
    filled = pattern.substitution(games, witnesses)
    return all(assumed.entail(filled.claim(premise)) for premise in pattern.other_premises)


class _WitnessFinder:
    """Values for the arguments that only the inequalities speak of."""

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        rows = [row for row, _ in pattern.inequalities]
        entries, self.unit = _whole([row.get(key, 0) for row in rows for key in pattern.witnesses])
        self.matrix = entries.reshape(len(rows), -1)

    def candidates(self, games: Sequence[PoolGame], vectors: Sequence[Vector]) -> Iterator[Any]:
        pattern = self.pattern
        known = [at(row, games, {}) for row, _ in pattern.inequalities]
        if all(row.keys() <= {ONE} for row in known):
            bounds, unit = _whole([-row.get(ONE, 0) for row in known])
            if optimum := minimise([0] * len(pattern.witnesses), self.matrix, bounds):
                values = [row_of(y * self.unit / unit) for y in optimum.point]
                yield dict(zip(pattern.witnesses, values, strict=True))
        own = [pattern.case.arguments[name] for name in pattern.axiom.named(VECTOR)]
        for vector in vectors:
            yield {key: row_of(vector[i]) for x in own for i in x for key in row_of(x[i])}


def _whole(numbers: Sequence[Any]) -> tuple[Array, int]:
    """The numbers over a common denominator."""
    unit = lcm(*(int(x.denominator) for x in numbers))
    return whole_numbers([int((x * unit).numerator) for x in numbers]), unit
