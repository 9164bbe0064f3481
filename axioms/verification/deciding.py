"""From a question to a verdict: size by size, by proof while that works, then by sampling."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from axioms.domains import Domain
from axioms.evaluation import UndefinedError
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.verification.symbolic import Prover, effective_domain
from axioms.verification.verdict import Undefined, Verdict
from axioms.violation import Violation
from shapley import rules
from shapley.numbers import exact_text

DEFAULT_PLAYERS = 5
# Parts of the time limit. The rest is for reporting before the process is stopped.
_FOR_PROOF, _FOR_ALL_WORK = 0.7, 0.9


@dataclass(frozen=True)
class Job:
    """One rule, and what is asked about it."""

    rule: rules.RuleFunction
    axioms: Sequence[Axiom]
    players: int | Literal["all"]
    domain: Domain
    baseline: bool
    timeout: float

    def open_verdict(self, axiom: Axiom) -> Verdict:
        name, domain = rules.name_of(self.rule), effective_domain(self.rule, self.domain).name
        return Verdict(name, axiom.name, axiom.definition, domain, self.baseline)


class Interim(NamedTuple):
    """What is known so far, in case the time runs out while `doing` the next thing."""

    verdict: Verdict
    doing: str


def work(job: Job) -> Iterator[Interim | Verdict]:
    prover = Prover(job.rule, job.domain, job.baseline)
    for axiom in job.axioms:
        decision = _Decision(job, prover, axiom)
        try:
            yield from (
                decision.for_every_size() if job.players == "all" else decision.up_to(job.players)
            )
        except UndefinedError as error:
            decision.note(status="undefined", players=len(error.game.players), reason=error.reason)
            decision.note(counterexample=Undefined({"v": error.game}))
        yield decision.verdict


class _Decision:
    def __init__(self, job: Job, prover: Prover, axiom: Axiom) -> None:
        self.prover, self.axiom, self.verdict = prover, axiom, job.open_verdict(axiom)
        start = time.monotonic()
        self.proof_deadline = start + _FOR_PROOF * job.timeout
        self.deadline = start + _FOR_ALL_WORK * job.timeout

    def note(self, **known: object) -> None:
        self.verdict = replace(self.verdict, **known)  # type: ignore[arg-type]

    def refuted(self, violation: Violation, n: int) -> None:
        self.note(status="refuted", players=n, counterexample=violation, reason="")

    def up_to(self, most: int) -> Iterator[Interim]:
        yield from self._prove(most)
        if self.verdict.proved_up_to == most:
            vacuous = self.axiom not in self.prover.applied
            self.note(status="proved", players=most, vacuous=vacuous, assumptions=self._assumed())
        elif not self.verdict.counterexample:
            yield from self._sample(most)

    def _prove(self, most: int) -> Iterator[Interim]:
        for n in range(self.verdict.proved_up_to + 1, most + 1):
            yield Interim(self.verdict, f"proving it for n = {n}")
            try:
                violation = self.prover.refute(self.axiom, n, self.proof_deadline)
            except Unfollowable as obstacle:
                return self.note(reason=str(obstacle) + f", at n = {n}" * (n > 1))
            if violation:
                return self.refuted(violation, n)
            self.note(proved_up_to=n)

    def _sample(self, most: int) -> Iterator[Interim]:
        from axioms.verification.sampling import sample

        prover = self.prover
        for n in range(self.verdict.proved_up_to + 1, most + 1):
            now = time.monotonic()
            if now > self.deadline:
                return
            yield Interim(self.verdict, f"sampling games with n = {n}")
            share = now + (self.deadline - now) / (most - n + 1)
            found = sample(prover.rule, self.axiom, n, prover.domain, prover.baseline, share)
            if isinstance(found, Violation):
                return self.refuted(found, n)
            if found:
                self.note(status="tested", players=n, cases=self.verdict.cases + found)

    def for_every_size(self) -> Iterator[Interim]:
        """Small sizes by the general engine, and the rest by reduction. Nothing is extrapolated."""
        from axioms.verification import every_size

        yield from self.up_to(DEFAULT_PLAYERS)
        if self.verdict.counterexample:
            return
        small = self.verdict
        self.note(status="unknown", players=None, vacuous=False)
        if not small:
            return
        yield Interim(self.verdict, "proving it for every n")
        try:
            every_size.prove(self.prover.rule, self.axiom, self.proof_deadline)
        except Unfollowable as obstacle:
            self.note(reason=str(obstacle))
            yield from self._find_failing_size()
        else:
            reduction = "the documented reduction of the axiom to conditions on the weights"
            self.note(status="proved", players="all", assumptions=(*small.assumptions, reduction))

    def _find_failing_size(self) -> Iterator[Interim]:
        from axioms.verification import every_size

        prover = self.prover
        if not (n := every_size.first_failure(prover, self.axiom, self.proof_deadline)):
            return
        reason = f"the weights fail its conditions at n = {n}, perhaps only by rounding"
        self.note(proved_up_to=max(n - 1, self.verdict.proved_up_to), reason=reason)
        yield Interim(self.verdict, f"building a counterexample with n = {n}")
        if violation := every_size.counterexample(prover, self.axiom, n, self.proof_deadline):
            self.refuted(violation, n)

    def _assumed(self) -> tuple[str, ...]:
        assumed = ["a pure function", "real arithmetic in place of rounding"]
        if self.prover.specification:
            assumed = ["that the rule meets Kohlberg's criterion, which stood in for its code"]
        if self.axiom in self.prover.narrowed:
            assumed.append("that the games the axiom builds have v(∅) = 0 too (see --baseline)")
        if floats := sorted(self.prover.floats.items(), reverse=True):
            shown = ", ".join(f"{held!r} for {exact_text(meant)}" for held, meant in floats[:3])
            more = f", and {len(floats) - 3} more" * (len(floats) > 3)
            assumed.append(f"that float constants stand for simple fractions ({shown}{more})")
        return tuple(assumed)
