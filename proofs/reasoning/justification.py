"""The payoffs of one game from any axioms, in as few steps as the search finds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from axioms.catalog import AxiomLike
from axioms.scope import Scope
from proofs.certificates.symbols import from_sympy, to_sympy
from proofs.reasoning.argument import Argument
from proofs.reasoning.clock import Clock
from proofs.reasoning.linear import LinearRules
from proofs.reasoning.pools import Member
from proofs.reasoning.questions import (
    PLAYERS,
    Answer,
    certified,
    clash_blocks,
    effort,
    find_axioms,
)
from proofs.reasoning.rows import row_of
from proofs.reasoning.search import Search
from shapley import Game, Payoffs, dividends
from shapley.document import Block, Document, Paragraph, Section, counted
from shapley.errors import InputError, quoted
from shapley.progress import Progress, silent


@dataclass(frozen=True, repr=False, kw_only=True)
class Justification(Answer):
    """The status is `proved`, `impossible` if the axioms were seen to clash, or `unknown`."""

    game: Game
    payoffs: Payoffs | None = None
    argument: Argument | None = None

    def to_json(self) -> dict[str, Any]:
        fixed = self.payoffs.to_json() if self.payoffs else {"baseline": None, "payoffs": None}
        return (
            super().to_json()
            | fixed
            | (self.argument.to_json() if self.argument else {"steps": []})
        )

    def document(self) -> Document:
        return Document("Payoffs from the axioms", list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        if not self.argument:
            yield from self.opening("the search could not fix the payoffs of this game.")
        elif not self.payoffs:
            yield from self.opening("no rule has them all, so they justify no payoffs.")
            yield from clash_blocks(self.argument)
        else:
            yield from self.opening("any rule that has them pays this in the game v.")
            yield from self.payoffs.document().blocks
            yield Section("The games", list(self.argument.game_blocks()))
            yield Section("The steps", list(self.argument.step_blocks()))
            yield Paragraph(f"The checker accepted {counted(len(self.argument.steps), 'step')}.")


def justify(
    game: Game, axioms: Iterable[AxiomLike], *, timeout: float = 60, progress: Progress = silent
) -> Justification:
    """Derive the payoffs of a game from these axioms. If it has a baseline, so may other games.

    >>> from shapley.classic import lion
    >>> justify(lion(), ["efficiency", "balanced-contributions"]).payoffs
    Payoffs({'colour': 30, 'ears': -5, 'whiskers': 55}, baseline=20)
    """
    if not isinstance(game, Game):
        raise InputError(f"justify takes a Game, not {quoted(game)}")
    PLAYERS.enforce(len(game.players))
    given, clock = find_axioms(axioms), Clock(timeout, progress)
    terms = dividends(game).terms()
    scope = Scope.among(game.roster, baseline=0 in terms)
    answer = partial(Justification, axioms=given, scope=scope, game=game)
    v = Member(game.roster, {carrier: row_of(from_sympy(d)) for carrier, d in terms.items()})
    search = Search(given, scope, clock)
    found: list[Argument] = []
    is_consistent = LinearRules(scope, clock, constants=True).surely_have(given)

    def impossible(clash: Argument) -> Justification:
        proof = certified(clash, scope, clock)
        return answer(status="impossible", argument=clash, certificate=proof)

    if not is_consistent:
        with clock.task("looking for a contradiction", 0.2):
            smallest = game.roster.among(game.roster.everyone & 0b11)
            if clash := next(filter(None, search.contradictions_in_small_games(smallest)), None):
                return impossible(clash)
    with clock.task("deriving the payoffs"):
        for pool in search.pools([v]):
            # A much larger pool seldom has a shorter proof, but it may have a clash.
            if found and len(pool) > max(2 * len(found[0].pool), 0 if is_consistent else 200):
                break
            facts = search.facts(pool)
            if pool.has_numbers and (clash := search.contradiction(pool, facts)):
                return impossible(clash)
            found += filter(None, [search.derivation(v, pool, facts)])
    if not found:
        return answer(status="unknown", searched=effort(clock, search, None))
    best = min(found, key=lambda argument: (len(argument.steps), len(argument.citations)))
    payoffs = Payoffs(game, map(to_sympy, best.payoffs().values()))
    proof = certified(best, scope, clock)
    vacuous = False if is_consistent else None
    return answer(
        status="proved", payoffs=payoffs, argument=best, certificate=proof, vacuous=vacuous
    )
