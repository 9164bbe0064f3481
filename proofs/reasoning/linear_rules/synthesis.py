"""Rules made up to answer a question, and the weights of the catalog's linear rules."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, Self

from axioms.declarations import declared_domain, specification
from axioms.kinds import general_game
from axioms.logic.context import Unfollowable
from axioms.logic.rows import Row
from axioms.logic.terms import Variable
from axioms.scope import Scope
from proofs.certificates.cases import subrosters
from proofs.reasoning.algebra.rows import fraction, row_of
from proofs.reasoning.linear_rules.demands import Weight
from shapley import Game, dividends, rules
from shapley.errors import OutsideDomainError, quoted
from shapley.numbers import Worth, largest
from shapley.players import Player, Roster


class _MadeUp(rules.Rule):
    def __replica__(self, replicate: object) -> Self:
        """It holds no code of the user's, so a symbolic run needs no copy."""
        return self


class LinearRule(_MadeUp):
    """A rule for the games among some players, given by its weights. It may have constants."""

    def __init__(self, weights: Row, scope: Scope) -> None:
        super().__init__(self._weigh)
        self.scope, self.roster, self.weights = scope, scope.roster, weights
        self._by_players: dict[tuple[Player, ...], list[tuple[int, int, Fraction]]] = {}
        for (players, position, carrier), x in weights.items():
            self._by_players.setdefault(players, []).append((position, carrier, fraction(x)))
        self.name = "a linear rule" if all(w.carrier for w in weights) else "an affine rule"
        self.definition = ""

    def _weigh(self, v: Game) -> list[Worth]:
        if not self.scope.has_roster_of(v):
            among = quoted(self.scope.everyone.players)
            raise OutsideDomainError(f"this rule is for players among {among}")
        terms = dividends(v).terms() | {0: 1}
        paid: list[Worth] = [Fraction(0)] * len(v.players)
        for position, carrier, x in self._by_players.get(v.players, ()):
            if carrier in terms:
                paid[position] += x * terms[carrier]
        return paid


class AlteredRule(_MadeUp):
    """Another rule, except that it pays something `extra` in a few games."""

    def __init__(self, base: rules.Rule, extra: Sequence[tuple[Game, Sequence[int]]]) -> None:
        super().__init__(self._alter)
        self.base, self.extra = base, extra
        self.name, self.definition = f"{base.name}, altered", ""

    def _alter(self, v: Game) -> list[Worth]:
        paid = list(self.base(v).values())
        for game, extra in self.extra:
            # One comparison, so that a symbolic run has one branch for each exception.
            if v.players == game.players and largest(map(abs, (v - game).worths())) == 0:
                return [x + more for x, more in zip(paid, extra, strict=True)]
        return paid


def alterations(base: rules.Rule, roster: Roster) -> Iterator[AlteredRule]:
    """Changes in games that have no special player, and that treat all but one player alike."""
    n = len(roster)

    def favouring(i: Player) -> Game:
        return Game.from_function(roster.players, lambda S: len(S) * (len(S) + 1 + 2 * (i in S)))

    if n > 1:
        transfers = {i: [n * (j == i) - 1 for j in roster.players] for i in roster.players}
        yield AlteredRule(base, [(favouring(i), extra) for i, extra in transfers.items()])
    yield AlteredRule(base, [(favouring(i), [1] * n) for i in roster.players])
    if n > 1:
        for last in (-1, 0):
            yield AlteredRule(base, [(favouring(roster.players[0]), [0] * (n - 2) + [1, last])])


@lru_cache(maxsize=16)
def linear_catalog(roster: Roster) -> Mapping[rules.Rule, Row]:
    """The catalog's rules that prove to be linear when run on symbols, with their weights."""
    found = {}
    for rule in rules.CATALOG.values():
        if not declared_domain(rule) and not specification(rule):
            with suppress(Unfollowable):
                found[rule] = dict(pair for r in subrosters(roster) for pair in _weights(rule, r))
    return found


def _weights(rule: rules.Rule, roster: Roster) -> Iterator[tuple[Weight, Any]]:
    v = general_game(roster, partial(Variable, "α"), baseline=False, dividends=True)
    for position, paid in enumerate(rule(v).values()):
        for atom, x in row_of(paid).items():
            if type(atom) is not Variable or not atom.index:
                raise Unfollowable("is not linear")
            yield Weight(roster.players, position, atom.index), x
