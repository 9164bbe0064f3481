"""Proving an axiom for all real games of one size, or finding and replaying a counterexample."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from axioms.catalog import all_games
from axioms.catalog.partial_rules import declared_domain, specification
from axioms.domains import Domain
from axioms.evaluation import Evaluator
from axioms.language import Axiom, Instance
from axioms.logic.builtins import symbolic_builtins
from axioms.logic.claims import Claim, all_of, not_, obligations
from axioms.logic.context import Unfollowable
from axioms.logic.linear import SolvedForm, follows
from axioms.logic.terms import Payoff, Variable, unknown
from axioms.logic.valuation import Substitution, Valuation, atoms, mentions_payoffs
from axioms.parameters import Arguments, Kind, choices, evaluated, unknowns
from axioms.verification.purity import Reach
from axioms.verification.summary import Explorer, Summary
from axioms.violation import Violation, describe
from shapley import Game, rules
from shapley.numbers import Worth, vanishes
from shapley.players import Player, Roster
from shapley.representations.table import Table

T = TypeVar("T")


def effective_domain(rule: rules.RuleFunction, asked: Domain) -> Domain:
    """The games asked about, among those on which the rule declares itself defined."""
    own = declared_domain(rule)
    if own is None or own is asked:
        return asked
    return own if asked is all_games else asked & own


class Prover:
    """Answers questions about one rule. Its summaries are shared by all of them."""

    def __init__(
        self, rule: rules.RuleFunction, domain: Domain = all_games, baseline: bool = False
    ) -> None:
        self.rule, self.domain, self.baseline = rule, effective_domain(rule, domain), baseline
        self.specification = specification(rule)
        self.applied: set[Axiom] = set()
        """The axioms whose premise was not shown to be unsatisfiable in every case so far."""
        self.narrowed: set[Axiom] = set()
        """The axioms that build games with a baseline, although those are not asked about."""
        self._summaries: dict[tuple[Any, ...], Summary | Unfollowable] = {}

    @cached_property
    def _explorer(self) -> Explorer:
        return Explorer(self.rule, self.domain, self.baseline)

    @property
    def floats(self) -> dict[float, Fraction]:
        """The float constants met so far that were read as a nearby fraction."""
        found = (s.floats.items() for s in self._summaries.values() if isinstance(s, Summary))
        return {held: meant for held, meant in chain(*found) if held != meant}

    def summary(self, roster: Roster, deadline: float | None = None) -> Summary:
        if roster.players not in self._summaries:
            try:
                found = self._explorer.summarise(roster, deadline or time.monotonic() + 60)
                self._summaries[roster.players] = found
            except Unfollowable as obstacle:
                self._summaries[roster.players] = obstacle
        if isinstance(summary := self._summaries[roster.players], Unfollowable):
            raise Unfollowable(f"the rule {summary}")
        return summary

    def refute(
        self, axiom: Axiom, players: int | Sequence[Player], deadline: float
    ) -> Violation | None:
        """None means proved for these players. Raises `Unfollowable` or `UndefinedError`."""
        roster = Roster.of(players)
        if not self.specification:
            self.summary(roster, deadline)
        general = unknowns(axiom.parameters, roster, baseline=self.baseline)
        unconfirmed = False
        for chosen, instance in self._instances(axiom, roster, general):
            if time.monotonic() > deadline:
                raise Unfollowable("the proof ran out of time")
            question = _Question(self, axiom, general, instance, deadline)
            for values in question.counterexamples():
                arguments = evaluated(general, values) | chosen
                evaluator = Evaluator(self.rule, self.domain, baseline=self.baseline)
                if breach := evaluator.breach(axiom, arguments):
                    return describe(breach)
                unconfirmed = True
        if unconfirmed:
            raise Unfollowable(
                "the axiom fails in exact arithmetic, but the real function did not confirm it "
                "by more than rounding"
            )
        return None

    def _instances(
        self, axiom: Axiom, roster: Roster, general: Arguments
    ) -> Iterator[tuple[Arguments, Instance]]:
        def listed(up_to_renaming: bool) -> Iterator[tuple[Arguments, Instance]]:
            for chosen in choices(axiom.parameters, roster, up_to_renaming=up_to_renaming):
                with _about("the axiom"), symbolic_builtins():
                    instances = axiom.instances(general | chosen)
                yield from ((chosen, instance) for instance in instances)

        if not (axiom.is_neutral and self.domain.is_neutral):
            return self._while_pure(axiom, listed(False))
        # Where nothing tells players apart, one case stands for all of its renamings.
        if self.specification or type(self.rule) is rules.SizeWeighted:
            return listed(True)
        if self.summary(roster).is_anonymous:
            few = list(listed(True))
            if all(call.game.players == roster.players for _, x in few for call in x.calls):
                return iter(few)
        return listed(False)

    def _while_pure(self, axiom: Axiom, instances: Iterator[T]) -> Iterator[T]:
        """A user's axiom and domain are held to what a rule is: no state, no chance, no types."""
        with _about("the axiom or the domain"):
            reach = Reach([axiom, self.domain])
        yield from instances
        with _about("the axiom or the domain"):
            reach.require_unchanged()


@contextmanager
def _about(subject: str) -> Iterator[None]:
    """Say whose obstacle it is."""
    try:
        yield
    except Unfollowable as obstacle:
        raise Unfollowable(f"{subject} {obstacle}") from None


class _Question:
    """One instance of an axiom, with the rule's summary in the place of its payoffs."""

    def __init__(
        self, prover: Prover, axiom: Axiom, general: Arguments, instance: Instance, deadline: float
    ) -> None:
        self.prover, self.axiom, self.general = prover, axiom, general
        self.instance, self.deadline = instance, deadline
        self.paid = Substitution(self._payoff)
        self._games: dict[int, Game] = {}

    def _game(self, call: int) -> Game:
        """An axiom may build a game from earlier payoffs."""
        if call not in self._games:
            game = self.instance.calls[call].game
            if call and any(map(mentions_payoffs, game.worths())):
                game = Game(game.roster, Table.of(list(map(self.paid.number, game.worths()))))
            self._games[call] = game
        return self._games[call]

    def _formula(self, call: int) -> Sequence[Worth] | None:
        """The payoffs in the summary's own game, if the rule does not branch."""
        if self.prover.specification:
            return None
        summary = self.prover.summary(self.instance.calls[call].game.roster, self.deadline)
        return summary.branches[0].payoffs if len(summary.branches) == 1 else None

    def _payoff(self, atom: Any) -> Worth | None:
        if type(atom) is not Payoff or not (formula := self._formula(atom.call)):
            return None
        game, amount = self._game(atom.call), formula[atom.position]
        return amount if game is self.general.get("v") else Summary.at(game).number(amount)

    @cached_property
    def setting(self) -> Claim:
        """All games lie in the domain, and payoffs that are still unknown are the rule's."""
        prover = self.prover
        called = list(map(self._game, range(len(self.instance.calls))))
        games = {
            id(v): v for v in [*map(self.general.get, self.axiom.named(Kind.GAME)), *called] if v
        }
        with _about("the domain"):
            claims = list(map(prover.domain.constraint, games.values()))
        for call, game in enumerate(called):
            claims.append(prover.baseline or game.baseline == 0)
            payoffs = [unknown(Payoff(call, k)) for k in range(len(game.players))]
            if prover.specification:
                claims.append(
                    prover.specification(game, dict(zip(game.players, payoffs, strict=True)))
                )
            elif not self._formula(call):
                claims.append(prover.summary(game.roster).relation(game, payoffs))
        return all_of(claims)

    def counterexamples(self) -> Iterator[Valuation]:
        """Values that should break the instance, simplest first. None at all means proved."""
        if not (
            self.prover.baseline or all(vanishes(c.game.baseline) for c in self.instance.calls)
        ):
            self.prover.narrowed.add(self.axiom)
        settled = True
        for premises, conclusion in obligations(self.instance.claim):
            if conclusion is True:
                continue
            given = [self.paid.claim(p) if mentions_payoffs(p) else p for p in premises]
            if self.axiom not in self.prover.applied and self._may_hold(given):
                self.prover.applied.add(self.axiom)
            settled = settled and follows(given, self.paid.claim(conclusion))
        if settled:
            return
        from axioms.logic.smt import Question

        denial = all_of([self.setting, not_(self.paid.claim(self.instance.claim))])
        question = Question(denial)
        with _about("the proof"):
            values = question.solve(self.deadline)
        if values is not None:
            shown = [a for a in atoms(denial) if type(a) is Variable and a.name in self.general]
            yield from map(Valuation, question.simple_solutions(values, shown, self.deadline))

    def _may_hold(self, premises: list[Claim]) -> bool:
        if self.setting is True and SolvedForm(premises).satisfiable:
            return True
        from axioms.logic.smt import Undecided, solve

        with suppress(Undecided):
            soon = min(self.deadline, time.monotonic() + 2)
            return solve([self.setting, *premises], soon) is not None
        return True
