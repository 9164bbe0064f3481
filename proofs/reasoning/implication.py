"""Do these axioms imply that one? A certificate says yes, and a rule says no."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from axioms.catalog import AxiomLike, find_axiom
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.logic.smt import solve
from axioms.violation import Violation
from proofs.certificates import writing
from proofs.certificates.cases import Case, all_cases
from proofs.certificates.verification import LEFT_OUT, own, stated
from proofs.certificates.writing import Json
from proofs.reasoning.clock import Clock
from proofs.reasoning.questions import (
    DEFAULT_PLAYERS,
    Answer,
    checked,
    effort,
    find_axioms,
    rule_blocks,
    rule_json,
    scope_of,
)
from proofs.reasoning.search import Search
from proofs.reasoning.witnesses import Witnesses
from shapley import rules
from shapley.document import Block, Bullets, Document, Paragraph, Section, counted
from shapley.progress import Progress, silent


@dataclass(frozen=True, repr=False, kw_only=True)
class Implication(Answer):
    """The status is `proved`, `refuted` or `unknown`. It is true only if proved."""

    then: Axiom
    rule: rules.Rule | None = None
    """It is proved to have the axioms, and `violation` shows that it lacks the other."""
    violation: Violation | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {
            "then": self.then.name,
            "own_axioms": own([*self.axioms, self.then]),
            "rule": self.rule and self.rule.name,
            "counter_rule": self.rule and rule_json(self.rule),
            "counterexample": self.violation and self.violation.to_json(),
        }

    def document(self) -> Document:
        return Document(f"Does {self.then.name} follow?", list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        kind, then = "linear rule" if self.linear else "rule", self.then.name
        findings = {
            "proved": f"on those games, every {kind} that has them also has {then}.",
            "refuted": f"here is a {kind} that is proved to have them, and that breaks {then}.",
            "unknown": f"neither a proof of {then} nor a {kind} that breaks it was found.",
        }
        yield from self.opening(findings[self.status])
        if self.rule and self.violation:
            yield from rule_blocks(self.rule)
            blocks = [Bullets([stated(self.then)]), *self.violation.blocks()]
            yield Section(f"How it breaks {then}", blocks)
        elif self.certificate:
            cases = self.certificate["cases"]
            steps = counted(sum(len(case["steps"]) for case in cases), "step")
            yield Bullets([stated(self.then)])
            yield Paragraph(
                f"The checker listed the axiom's {counted(len(cases), 'case')} itself, and "
                f"accepted a proof of each: {steps} in all."
            )
        elif self:
            yield Paragraph(self.basis)


def implies(
    axioms: Iterable[AxiomLike],
    then: AxiomLike,
    *,
    players: int = DEFAULT_PLAYERS,
    linear: bool = False,
    timeout: float = 60,
    progress: Progress = silent,
) -> Implication:
    """Whether every rule with these axioms has `then`, all on games of up to so many players.

    >>> implies(["strong-monotonicity"], "marginality", players=3)
    <Implication: proved, players=3>
    """
    given, goal = find_axioms(axioms), find_axiom(then)
    find_axioms([*given, goal])  # The goal is vetted too, and needs a name of its own.
    scope, clock = scope_of(players), Clock(timeout, progress)
    answer = partial(Implication, axioms=given, then=goal, scope=scope, linear=linear)
    search, witnesses = Search(given, scope, clock), Witnesses(scope, clock, linear=linear)
    cases = None
    with clock.task(f"listing the cases of {goal.name}"), suppress(Unfollowable):
        every = [case for case in all_cases(goal, scope.roster) if clock.left()]
        cases = [case for case in every if not case.leaves(scope)]
        if len(cases) < len(every):
            answer = partial(answer, remarks=[LEFT_OUT.format(goal.name)])
        if all(solve(case.premises, clock.deadline) is None for case in cases):
            why = f"{goal.name} demands nothing in these games, so there is nothing to prove."
            return answer(status="unknown", searched=[why])

    def proved(certificate: Json | None = None) -> Implication:
        vacuous: bool | None = False if witnesses.algebra.surely_have(given) else None
        if linear and not certificate and not witnesses.algebra.having(given).example:
            vacuous = True
        return answer(status="proved", certificate=certificate, vacuous=vacuous)

    def refutation(candidates: Iterable[rules.Rule]) -> Implication | None:
        for rule in candidates:
            if violation := witnesses.violation(rule, goal):
                return answer(status="refuted", rule=rule, violation=violation)
        return None

    with clock.task(f"looking for a linear rule that breaks {goal.name}", 0.8 if linear else 0.3):
        if _holds_for_linear_rules(witnesses, given, goal):
            if linear and cases:
                return proved()
        elif (refuted := refutation(witnesses.among_linear(given, goal))) is not None:
            return refuted
    with clock.task(f"proving {goal.name} case by case", 0.7):
        if cases and (certificate := _proof(search, goal, cases)):
            return proved(checked(certificate, [*given, goal], clock))
    with clock.task(f"looking for a non-linear rule that breaks {goal.name}"):
        if (refuted := refutation(witnesses.among_others(given))) is not None:
            return refuted
    return answer(status="unknown", searched=effort(clock, search, witnesses))


def _holds_for_linear_rules(witnesses: Witnesses, given: list[Axiom], goal: Axiom) -> bool:
    """True if it surely does."""
    family = witnesses.algebra.having(given)
    if not family.example:
        return True
    wanted, obstacle = witnesses.algebra.demands(goal)
    return not obstacle and family.meets(wanted)


def _proof(search: Search, goal: Axiom, cases: list[Case]) -> Json | None:
    proofs = []
    for case in cases:
        if not (argument := search.proof_of(goal, case)):
            return None
        proofs.append(argument.proof(search.scope))
    return writing.implication(search.scope, goal.name, proofs)
