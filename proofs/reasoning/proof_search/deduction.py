"""From facts about the payoffs in a pool to the few steps that fix payoffs or reach a goal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from axioms.logic.rows import Echelon, Row, add, combination, scaled
from axioms.logic.terms import ONE, Payoff
from proofs.reasoning.algebra import polyhedra
from proofs.reasoning.algebra.rows import PRIME, UNIT, Constraint, fingerprint
from proofs.reasoning.proof_search.matching import Match
from shapley.budget import Budget

_MOST_INEQUALITIES = 3000


@dataclass(eq=False)
class Consequence:
    """A constraint on payoffs and symbols. It comes from an axiom, a premise, or other facts.

    In `by` and `conversely`, facts have multipliers. They add up to `row` and to `−row`.
    """

    row: Row
    sign: str
    match: Match | None = None
    premise: int = 0
    by: Row = field(default_factory=dict)
    conversely: Row = field(default_factory=dict)
    is_step: bool = False
    """A derived fact that is no step of its own is written out wherever it is used."""


def step(times: Row, conversely: Row | None = None) -> Consequence:
    """The step that adds up these facts. An equation may need the `conversely` direction too."""
    by = _written_out(times)
    sign = max((fact.sign for fact in by), key="=≥>".index, default="=")
    back = _written_out(conversely) if conversely and sign == "≥" else {}
    row = combination((fact.row, c) for fact, c in by.items())
    return Consequence(row, "=" if back else sign, by=by, conversely=back, is_step=True)


def _written_out(times: Row) -> Row:
    result: Row = {}
    for fact, c in times.items():
        if fact.by and not fact.is_step:
            add(result, fact.by if c > 0 else fact.conversely, abs(c))
        else:
            add(result, {fact: c})
    return result


def _equation(times: Row) -> Consequence:
    return step(times, scaled(times, -1))


def needed(last: Iterable[Consequence]) -> list[Consequence]:
    """These steps and those that they rest on, each after its reasons."""
    found: dict[Consequence, None] = {}

    def visit(fact: Consequence) -> None:
        if fact.is_step and fact not in found:
            for reason in (*fact.by, *fact.conversely):
                visit(reason)
            found[fact] = None

    for fact in last:
        visit(fact)
    return list(found)


def payoffs_in(row: Row) -> list[Payoff]:
    return [key for key in row if type(key) is Payoff]


def _last_payoff(row: Row) -> Payoff | None:
    return max(payoffs_in(row), default=None)


def _simplest_first(fact: Consequence) -> Any:
    paid = payoffs_in(fact.row)
    return max((key.call for key in paid), default=-1), len({key.call for key in paid}), len(paid)


class Deduction:
    """What some facts imply. Equations are solved at once, inequalities when they are needed."""

    def __init__(self, facts: Sequence[Consequence], budget: Budget) -> None:
        self.facts, self.budget = facts, budget
        self.echelon = Echelon(_last_payoff)
        weak = {fingerprint(fact.row): fact for fact in facts if fact.sign == "≥"}
        equations = [fact for fact in facts if fact.sign == "="]
        self.inequalities = []
        for mark, fact in weak.items():
            if not (opposite := weak.get(-mark % PRIME)):
                self.inequalities.append(fact)
            elif mark < PRIME - mark:
                equations.append(
                    Consequence(fact.row, "=", by={fact: UNIT}, conversely={opposite: UNIT})
                )
        for fact in sorted(equations, key=_simplest_first):
            self._add(fact)

    def _add(self, equation: Consequence) -> None:
        self.budget.left()
        self.echelon.add(equation.row, equation)

    def _add_implied_equalities(self) -> bool:
        """Find inequalities that add up to 0 ≥ 0, and so are equations. False if there are none."""
        reduced = [(fact, self.echelon.reduce(fact.row)) for fact in self.inequalities]
        open_ = list({fingerprint(row): (f, row) for f, row in reduced if payoffs_in(row)}.values())
        self.inequalities = [fact for fact, _ in open_]
        # With the constant as one more unknown, only a sum that is exactly 0 can clash.
        strict = [
            Constraint({"one" if key == ONE else key: c for key, c in row.items()}, ">")
            for _, row in open_[:_MOST_INEQUALITIES]
        ]
        if not strict or not (found := polyhedra.farkas_certificate(strict, self.budget)):
            return False
        tight = {open_[k][0]: c for k, c in found.items()}
        total = combination((fact.row, c) for fact, c in tight.items())
        zero = _written_out(tight | scaled(self.echelon.explain(total)[1], -1))
        for fact, c in tight.items():
            down = combination([(zero, 1 / c), ({fact: UNIT}, -1)])
            self._add(Consequence(fact.row, "=", by={fact: UNIT}, conversely=down))
        return True

    def _settles(self, rows: Sequence[Row]) -> bool:
        """Whether the equations, and those that the inequalities imply, fix their payoffs."""
        while any(payoffs_in(self.echelon.reduce(row)) for row in rows):
            if not self._add_implied_equalities():
                return False
        return True

    def fix(self, targets: Sequence[Payoff]) -> list[Consequence] | None:
        """Steps that each give one payoff, as far as possible, and that give all the targets."""
        if not self._settles([{target: UNIT} for target in targets]):
            return None
        support = {f: None for t in targets for f in self.echelon.explain({t: UNIT})[1]}
        small = _solved(sorted(support, key=_simplest_first))
        reasons = {}
        for payoff in dict.fromkeys(key for fact in support for key in payoffs_in(fact.row)):
            self.budget.left()
            rest, times = small.explain({payoff: UNIT})
            if not payoffs_in(rest):
                reasons[payoff] = times
        steps: dict[Payoff, Consequence] = {}
        for payoff in sorted(reasons, key=lambda p: (len(reasons[p]), p)):
            self.budget.left()
            facts = sorted(reasons[payoff], key=lambda f: _news(f, steps))
            known = {steps[p]: None for f in facts for p in payoffs_in(f.row) if p in steps}
            steps[payoff] = _equation(_solved([*known, *facts]).explain({payoff: UNIT})[1])
        kept = set(needed(steps[target] for target in targets))
        return [fact for fact in steps.values() if fact in kept]

    def prove(
        self, goals: Sequence[Constraint], premises: Sequence[Consequence]
    ) -> list[Consequence] | None:
        """A step for each goal that needs one, or else one step that is false."""
        steps = []
        for goal in goals:
            if not goal.truth:
                if not (found := self._prove(goal, premises)):
                    return None
                if Constraint(found.row, found.sign).truth is False:
                    return [found]
                steps.append(found)
        return steps

    def _prove(self, goal: Constraint, premises: Sequence[Consequence]) -> Consequence | None:
        if goal.sign == "=" and self._settles([goal.row]):
            rest, times = self.echelon.explain(goal.row)
            if not rest:
                return _equation(times)
        forward = self._bound(goal.row, goal.sign == ">", premises)
        if goal.sign != "=" or forward is None or Constraint(*_shown(forward)).truth is False:
            return forward and step(forward)
        backward = self._bound(scaled(goal.row, -1), False, premises)
        if backward is None or Constraint(*_shown(backward)).truth is False:
            return backward and step(backward)
        both = step(combination([(forward, 1), (backward, 1)]))
        return both if Constraint(both.row, both.sign).truth is False else step(forward, backward)

    def _bound(self, row: Row, strict: bool, premises: Sequence[Consequence]) -> Any:
        """Multipliers that show `row ≥ 0`, or `row > 0`: those with which its denial clashes."""
        facts = [*premises, *self.facts]
        denial = Constraint(scaled(row, -1), "≥" if strict else ">")
        found = polyhedra.farkas_certificate(
            [*(Constraint(f.row, f.sign) for f in facts), denial], self.budget
        )
        if found is None:
            return None
        unit = found.pop(len(facts), UNIT)
        return {facts[k]: c / unit for k, c in found.items()}


def _shown(times: Row) -> tuple[Row, str]:
    fact = step(times)
    return fact.row, fact.sign


def _news(fact: Consequence, known: Mapping[Payoff, Consequence]) -> int:
    return sum(payoff not in known for payoff in payoffs_in(fact.row))


def _solved(equations: Iterable[Consequence]) -> Echelon:
    echelon = Echelon(_last_payoff)
    for fact in equations:
        echelon.add(fact.row, fact)
    return echelon


def contradiction(facts: Sequence[Consequence], budget: Budget) -> Consequence | None:
    """A false step, from facts without symbols. No game, instance or fact in it can be spared."""
    # Elimination is far better than z3 at systems that are mostly equations.
    if 2 * sum(fact.sign == "=" for fact in facts) > len(facts) and _is_solvable(facts, budget):
        return None
    found = polyhedra.farkas_certificate(
        [Constraint(fact.row, fact.sign) for fact in facts],
        budget,
        [
            lambda k: getattr(facts[k].match, "games", ()),
            lambda k: (id(facts[k].match),),
        ],
    )
    return step({facts[k]: c for k, c in found.items()}) if found else None


def _is_solvable(facts: Sequence[Consequence], budget: Budget) -> bool:
    echelon, rest = Echelon(_last_payoff), {}
    for fact in sorted(facts, key=lambda fact: fact.sign != "="):
        budget.left()
        if (
            row := echelon.add(fact.row) if fact.sign == "=" else echelon.reduce(fact.row)
        ) is not None:
            rest[fingerprint(row), fact.sign] = Constraint(row, fact.sign)
    return polyhedra.point(list(rest.values()), budget) is not None
