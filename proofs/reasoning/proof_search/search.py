"""Which pools to try, in which order. Everything is read off the axioms' own definitions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, combinations, product
from typing import Any

from axioms.kinds import GAME, VECTOR, Vector
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.logic.rows import Echelon, substitute
from axioms.logic.terms import ONE, Payoff
from axioms.scope import Scope
from proofs.certificates.cases import Assumptions, Case
from proofs.reasoning.algebra.rows import UNIT, fingerprint
from proofs.reasoning.proof_search import pools
from proofs.reasoning.proof_search.argument import Argument, in_pool, simplified
from proofs.reasoning.proof_search.deduction import (
    Consequence,
    Deduction,
    contradiction,
    payoffs_in,
)
from proofs.reasoning.proof_search.matching import matches
from proofs.reasoning.proof_search.patterns import Pattern, Slot, linear_cases
from proofs.reasoning.proof_search.pools import Basis, Pool, PoolGame
from shapley.budget import Budget
from shapley.document import counted
from shapley.players import Roster, size_order

_MOST_GAMES = 2500


class Search:
    """Looks for proofs from some axioms. `using` gives a search that shares the groundwork."""

    def __init__(self, axioms: Sequence[Axiom], scope: Scope, budget: Budget) -> None:
        self.axioms, self.scope, self.budget = list(axioms), scope, budget
        self.tried: list[int] = []
        """The size of each pool that was searched."""
        self._patterns: dict[Any, list[Pattern]] = {}

    def using(self, axioms: Sequence[Axiom]) -> "Search":
        fewer = copy(self)
        fewer.axioms = list(axioms)
        return fewer

    def patterns(self, axiom: Axiom, roster: Roster, *, tight: bool = True) -> list[Pattern]:
        if (key := (axiom, roster.players, tight)) not in self._patterns:
            found = []
            with suppress(Unfollowable):
                for case in linear_cases(axiom, roster, self.scope, self.budget):
                    pattern = Pattern(axiom, case, self.scope, tight=tight)
                    if pattern.satisfiable and (tight or pattern.inequalities):
                        found.append(pattern)
            self._patterns[key] = found
        return self._patterns[key]

    def facts(
        self, pool: Pool, assumed: Assumptions | None = None, vectors: Sequence[Vector] = ()
    ) -> list[Consequence]:
        """What the axioms say about the games of the pool."""
        self.tried.append(len(pool))
        self.budget.progress(f"instantiating the axioms on {counted(len(pool), 'game')}")
        assumed = assumed or Assumptions()
        # Between free symbols, an inequality can only be known to hold as an equation.
        modes = [True, False] if pool.has_numbers or assumed.premises else [True]
        found: dict[tuple[int, str], Consequence] = {}
        for axiom in self.axioms:
            for roster, tight in (
                (Roster.of(p), tight) for p in pool.by_players for tight in modes
            ):
                for pattern in self.patterns(axiom, roster, tight=tight):
                    for match in matches(pattern, pool, assumed, vectors, self.budget):
                        for said in match.conclusions(pool):
                            if not said.truth:
                                found.setdefault(
                                    (fingerprint(said.row), said.sign), Consequence(*said, match)
                                )
        return list(found.values())

    def bases(self, roster: Roster) -> Iterator[Basis]:
        """The two usual bases, and any that an axiom suggests."""
        n, seen = len(roster), []
        suggested = (self._basis_of(axiom, roster) for axiom in self.axioms)
        for basis in (*suggested, pools.unanimity_basis(n), pools.standard_basis(n)):
            if basis and basis not in seen:
                seen.append(basis)
                yield basis

    def _basis_of(self, axiom: Axiom, roster: Roster) -> Basis | None:
        """Games in which the axiom fixes the payoff of every player outside the carrier.

        For null players these are the unanimity games, for nullifying players the standard ones.
        """
        special: dict[int, list[Any]] = {}
        for pattern in self.patterns(axiom, roster):
            paid = {key.position for row, _ in pattern.conclusions for key in payoffs_in(row)}
            if len(paid) == 1:
                special.setdefault(paid.pop(), [r for rows in pattern.relations for r in rows])
        if len(special) < len(roster):
            return None
        masks = list(size_order(len(roster)))
        basis = {0: {0: UNIT}}
        for T in masks[1:]:
            self.budget.left()
            echelon = Echelon(lambda row: max(row.keys() - {ONE}, default=None))
            for row in (row for k, rows in special.items() if not T >> k & 1 for row in rows):
                own = {
                    k: c for k, c in row.items() if k != ONE and not k.game and k.carrier & T == T
                }
                if echelon.add(substitute(own, {Slot(0, T): {ONE: UNIT}})):
                    return None
            fixed = echelon.solution().items()
            basis[T] = {T: UNIT} | {slot.carrier: row[ONE] for slot, row in fixed if ONE in row}
        return basis

    def neighbours(self, games: Sequence[PoolGame], axioms: Sequence[Axiom]) -> Iterator[PoolGame]:
        for v in games:
            self.budget.left()
            for pattern in (p for axiom in axioms for p in self.patterns(axiom, v.roster)):
                if pattern.rosters[0].players == v.roster.players:
                    yield from filter(self.admits, pattern.neighbours(v))

    def admits(self, v: PoolGame) -> bool:
        return self.scope.baseline or 0 not in v.terms

    def pools(self, seeds: Sequence[PoolGame]) -> Iterator[Pool]:
        """Ever larger pools around some games, none of them twice."""
        seen = set()
        for games in self._around(seeds):
            pool = Pool([*seeds, *games, *(PoolGame(v.roster, {}) for v in games)])
            if len(pool) <= _MOST_GAMES and (key := frozenset(pool.position)) not in seen:
                seen.add(key)
                yield pool

    def _around(self, seeds: Sequence[PoolGame]) -> Iterator[Sequence[PoolGame]]:
        yield seeds
        roster = max((v.roster for v in seeds), key=len)
        largest = [v for v in seeds if v.roster.players == roster.players]
        bases, sums = list(self.bases(roster)), []
        for kind, basis in product((pools.upper_sums, pools.partial_sums), bases):
            sums.append([w for v in largest for w in kind(v, basis)])
            yield sums[-1]
        # Each axiom leads from a game to simpler ones: subgames, or games with fewer dividends.
        reached = {axiom: {v.key: v for v in seeds} for axiom in self.axioms}
        for _ in roster.players:
            for axiom, known in reached.items():
                if len(known) <= _MOST_GAMES // 4:
                    known |= {w.key: w for w in self.neighbours([*known.values()], [axiom])}
                    yield list(known.values())
        for games in [*sums, list(chain(*sums))]:
            yield [*games, *self.neighbours(Pool(games).members, self.axioms)]
            yield [*games, *(PoolGame(v.roster, {}).plus(v, -1) for v in games)]
        for basis in bases:
            yield [w for v in largest for w in pools.chains(v, basis)]

    def derivation(self, v: PoolGame, pool: Pool, facts: Sequence[Consequence]) -> Argument | None:
        """Steps that fix the payoffs of `v`."""
        targets = [Payoff(pool.position[v.key], p) for p in range(len(v.roster))]
        steps = Deduction(facts, self.budget).fix(targets)
        return Argument(pool, steps, v) if steps else None

    def first_derivation(self, v: PoolGame) -> Argument | None:
        """In a larger universe, null players may join `v`, and then any players may leave."""
        tried: Iterator[Pool] = self.pools([v])
        if len(v.roster) < len(self.scope.everyone):
            tried = chain(tried, self.pools(pools.subgames(v.among(self.scope.everyone))))
        found = (self.derivation(v, pool, self.facts(pool)) for pool in tried)
        return next(filter(None, found), None)

    def contradiction(
        self, pool: Pool, facts: Sequence[Consequence] | None = None
    ) -> Argument | None:
        """The games must be of numbers."""
        false = contradiction(facts or self.facts(pool), self.budget)
        return Argument(pool, [false]) if false else None

    def contradictions_around(self, seeds: Sequence[PoolGame]) -> Iterator[Argument | None]:
        return map(self.contradiction, self.pools(seeds))

    def contradictions_in_small_games(self, roster: Roster) -> Iterator[Argument | None]:
        """Among all games with a few small worths, or all monotone ones, and their subgames."""
        for n in range(1, min(len(roster), 4) + 1):
            players = roster.among((1 << n) - 1)
            for worths, monotone in (range(2), n > 3), (range(-1 if n < 3 else 0, 3), n > 2):
                self.budget.progress(f"listing small games of {counted(n, 'player')}")
                games = list(pools.small_games(players, worths, monotone=monotone))
                if self.scope.baseline and n <= 2:
                    constant = PoolGame(players, {0: {ONE: UNIT}})
                    games += [v.plus(constant, shift) for v in games for shift in (1, -1)]
                pool = Pool(games)
                if len(pool) > _MOST_GAMES:
                    yield from self._contradictions_in_large(pool, players)
                else:
                    related = self.neighbours(pool.members, self.axioms)
                    subgames = (v for v in related if len(v.roster) < n)
                    yield self.contradiction(Pool([*pool.members, *subgames]))

    def _contradictions_in_large(self, pool: Pool, roster: Roster) -> Iterator[Argument | None]:
        """Keep to the games that one axiom singles out, and set it against one other at first."""
        singled = {a: Pool(self._singled_out(a, roster, pool)) for a in self.axioms}
        singled = {a: games for a, games in singled.items() if 0 < len(games) <= _MOST_GAMES}
        for axiom, games in singled.items():
            for other in (other for other in self.axioms if other is not axiom):
                yield self.using([axiom, other]).contradiction(games)
        if len(self.axioms) > 2:
            yield from map(self.contradiction, singled.values())

    def _singled_out(self, axiom: Axiom, roster: Roster, pool: Pool) -> list[PoolGame]:
        patterns = self.patterns(axiom, roster, tight=False) or self.patterns(axiom, roster)
        return [
            pool.members[k]
            for k in {
                match.games[0]: None
                for pattern in patterns
                if len(pattern.rosters) == 1 and pattern.case.premises
                for match in matches(pattern, pool, Assumptions(), (), self.budget)
            }
        ]

    def proof_of(self, axiom: Axiom, case: Case) -> Argument | None:
        """Steps that give the conclusions of one case of another axiom from its premises."""
        assumed = Assumptions(case.premises)
        if not all(
            self.scope.has_roster_of(v) and self.admits(simplified(v, assumed)) for v in case.games
        ):
            return None
        given = [case.arguments[name] for name in axiom.named(GAME)]
        seeds = Pool(simplified(v, assumed) for v in [*case.games, *given]).members
        seeds += [b.plus(a, -1) for a, b in combinations(seeds, 2) if a.key[0] == b.key[0]]
        vectors = [
            {i: assumed.simplify(x) for i, x in case.arguments[name].items()}
            for name in axiom.named(VECTOR)
        ]
        for pool in self.pools(seeds):
            premises = [
                Consequence(*in_pool(premise, [], pool, assumed), premise=number)
                for number, premise in enumerate(assumed.premises, start=1)
                if getattr(premise, "sign", "≠") != "≠"
            ]
            goals = [in_pool(claim, case.games, pool, assumed) for claim in case.conclusions]
            deduction = Deduction(self.facts(pool, assumed, vectors), self.budget)
            if (steps := deduction.prove(goals, premises)) is not None:
                return Argument(pool, steps, assumed=assumed)
        return None
