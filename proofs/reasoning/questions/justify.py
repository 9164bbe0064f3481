"""The payoffs of one game from any axioms, in as few steps as the search finds."""

from collections.abc import Iterable
from functools import partial

from axioms.catalog import AxiomLike
from axioms.language import Axiom
from axioms.scope import Scope
from proofs.certificates.symbols import from_sympy, to_sympy
from proofs.reasoning.algebra.rows import row_of
from proofs.reasoning.linear_rules.families import LinearRules
from proofs.reasoning.proof_search.argument import Argument
from proofs.reasoning.proof_search.pools import PoolGame
from proofs.reasoning.proof_search.search import Search
from proofs.reasoning.questions.asking import (
    PLAYERS,
    answered,
    certified,
    effort,
    find_axioms,
    remarks_on_outsiders,
)
from proofs.reasoning.reports.justification import Justification
from shapley import Game, Payoffs, dividends
from shapley.budget import Budget
from shapley.errors import InputError, quoted
from shapley.progress import Progress, silent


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
    given = find_axioms(axioms)
    scope = Scope.among(game.roster, baseline=0 in dividends(game).terms())
    answer = partial(Justification, axioms=given, scope=scope, game=game)
    return answered(partial(_justify, game, given, scope), answer, given, timeout, progress)


def _justify(game: Game, given: list[Axiom], scope: Scope, budget: Budget) -> Justification:
    terms = dividends(game).terms()
    remarks = remarks_on_outsiders(given, scope)
    answer = partial(Justification, axioms=given, scope=scope, game=game, remarks=remarks)
    v = PoolGame(game.roster, {carrier: row_of(from_sympy(d)) for carrier, d in terms.items()})
    search = Search(given, scope, budget)
    found: list[Argument] = []
    is_consistent = LinearRules(scope, budget, constants=True).surely_have(given)

    def impossible(clash: Argument) -> Justification:
        proof = certified(clash, scope, budget)
        return answer(status="impossible", argument=clash, certificate=proof)

    if not is_consistent:
        with budget.task("looking for a contradiction", 0.2):
            smallest = game.roster.among(game.roster.everyone & 0b11)
            if clash := next(filter(None, search.contradictions_in_small_games(smallest)), None):
                return impossible(clash)
    with budget.task("deriving the payoffs"):
        for pool in search.pools([v]):
            # A much larger pool seldom has a shorter proof, but it may have a clash.
            if found and len(pool) > max(2 * len(found[0].pool), 0 if is_consistent else 200):
                break
            facts = search.facts(pool)
            if pool.has_numbers and (clash := search.contradiction(pool, facts)):
                return impossible(clash)
            found += filter(None, [search.derivation(v, pool, facts)])
    if not found:
        return answer(status="unknown", searched=effort(budget, search, None))
    best = min(found, key=lambda argument: (len(argument.steps), len(argument.citations)))
    payoffs = Payoffs(game, map(to_sympy, best.payoffs().values()))
    proof = certified(best, scope, budget)
    vacuous = False if is_consistent else None
    return answer(
        status="proved", payoffs=payoffs, argument=best, certificate=proof, vacuous=vacuous
    )
