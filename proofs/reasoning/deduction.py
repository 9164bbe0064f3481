"""From facts about the payoffs in a pool to the few steps that fix payoffs or reach a goal."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from axioms.logic.terms import ONE, Payoff
from proofs.reasoning import polyhedra
from proofs.reasoning.clock import Clock
from proofs.reasoning.matching import Match
from proofs.reasoning.rows import (
    PRIME,
    UNIT,
    Constraint,
    Echelon,
    Row,
    add,
    combination,
    fingerprint,
    scaled,
)

_MOST_TO_SQUEEZE = 3000


@dataclass(eq=False)
class Fact:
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


def step(times: Row, conversely: Row | None = None) -> Fact:
    """The step that adds up these facts. An equation may need the `conversely` direction too."""
    by = _written_out(times)
    sign = max((fact.sign for fact in by), key="=≥>".index, default="=")
    back = _written_out(conversely) if conversely and sign == "≥" else {}
    row = combination((fact.row, c) for fact, c in by.items())
    return Fact(row, "=" if back else sign, by=by, conversely=back, is_step=True)


def _written_out(times: Row) -> Row:
    result: Row = {}
    for fact, c in times.items():
        if fact.by and not fact.is_step:
            add(result, fact.by if c > 0 else fact.conversely, abs(c))
        else:
            add(result, {fact: c})
    return result


def _equation(times: Row) -> Fact:
    return step(times, scaled(times, -1))


def needed(last: Iterable[Fact]) -> list[Fact]:
    """These steps and those that they rest on, each after its reasons."""
    found: dict[Fact, None] = {}

    def visit(fact: Fact) -> None:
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


def _simplest_first(fact: Fact) -> Any:
    paid = payoffs_in(fact.row)
    return max((key.call for key in paid), default=-1), len({key.call for key in paid}), len(paid)


class Deduction:
    """What some facts imply. Equations are solved at once, inequalities when they are needed."""

    def __init__(self, facts: Sequence[Fact], clock: Clock) -> None:
        self.facts, self.clock = facts, clock
        self.echelon = Echelon(_last_payoff)
        weak = {fingerprint(fact.row): fact for fact in facts if fact.sign == "≥"}
        equations = [fact for fact in facts if fact.sign == "="]
        self.inequalities = []
        for mark, fact in weak.items():
            if not (opposite := weak.get(-mark % PRIME)):
                self.inequalities.append(fact)
            elif mark < PRIME - mark:
                equations.append(Fact(fact.row, "=", by={fact: UNIT}, conversely={opposite: UNIT}))
        for fact in sorted(equations, key=_simplest_first):
            self._add(fact)

    def _add(self, equation: Fact) -> None:
        self.clock.left()
        self.echelon.add(equation.row, equation)

    def _squeeze(self) -> bool:
        """Find inequalities that add up to 0 ≥ 0, and so are equations. False if there are none."""
        reduced = [(fact, self.echelon.reduce(fact.row)) for fact in self.inequalities]
        open_ = list({fingerprint(row): (f, row) for f, row in reduced if payoffs_in(row)}.values())
        self.inequalities = [fact for fact, _ in open_]
        # With the constant as one more unknown, only a sum that is exactly 0 can clash.
        strict = [
            Constraint({"one" if key == ONE else key: c for key, c in row.items()}, ">")
            for _, row in open_[:_MOST_TO_SQUEEZE]
        ]
        if not strict or not (found := polyhedra.clash(strict, self.clock)):
            return False
        squeezed = {open_[k][0]: c for k, c in found.items()}
        total = combination((fact.row, c) for fact, c in squeezed.items())
        zero = _written_out(squeezed | scaled(self.echelon.explain(total)[1], -1))
        for fact, c in squeezed.items():
            down = combination([(zero, 1 / c), ({fact: UNIT}, -1)])
            self._add(Fact(fact.row, "=", by={fact: UNIT}, conversely=down))
        return True

    def _settles(self, rows: Sequence[Row]) -> bool:
        """Whether the equations, with all that can be squeezed out, eliminate their payoffs."""
        while any(payoffs_in(self.echelon.reduce(row)) for row in rows):
            if not self._squeeze():
                return False
        return True

    def fix(self, targets: Sequence[Payoff]) -> list[Fact] | None:
        """Steps that each give one payoff, as far as possible, and that give all the targets."""
        if not self._settles([{target: UNIT} for target in targets]):
            return None
        support = {f: None for t in targets for f in self.echelon.explain({t: UNIT})[1]}
        small = _solved(sorted(support, key=_simplest_first))
        reasons = {}
        for payoff in dict.fromkeys(key for fact in support for key in payoffs_in(fact.row)):
            self.clock.left()
            rest, times = small.explain({payoff: UNIT})
            if not payoffs_in(rest):
                reasons[payoff] = times
        steps: dict[Payoff, Fact] = {}
        for payoff in sorted(reasons, key=lambda p: (len(reasons[p]), p)):
            self.clock.left()
            facts = sorted(reasons[payoff], key=lambda f: _news(f, steps))
            known = {steps[p]: None for f in facts for p in payoffs_in(f.row) if p in steps}
            steps[payoff] = _equation(_solved([*known, *facts]).explain({payoff: UNIT})[1])
        kept = set(needed(steps[target] for target in targets))
        return [fact for fact in steps.values() if fact in kept]

    def prove(self, goals: Sequence[Constraint], premises: Sequence[Fact]) -> list[Fact] | None:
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

    def _prove(self, goal: Constraint, premises: Sequence[Fact]) -> Fact | None:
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

    def _bound(self, row: Row, strict: bool, premises: Sequence[Fact]) -> Any:
        """Multipliers that show `row ≥ 0`, or `row > 0`: those with which its denial clashes."""
        facts = [*premises, *self.facts]
        denial = Constraint(scaled(row, -1), "≥" if strict else ">")
        found = polyhedra.clash([*(Constraint(f.row, f.sign) for f in facts), denial], self.clock)
        if found is None:
            return None
        unit = found.pop(len(facts), UNIT)
        return {facts[k]: c / unit for k, c in found.items()}


def _shown(times: Row) -> tuple[Row, str]:
    fact = step(times)
    return fact.row, fact.sign


def _news(fact: Fact, known: Mapping[Payoff, Fact]) -> int:
    return sum(payoff not in known for payoff in payoffs_in(fact.row))


def _solved(equations: Iterable[Fact]) -> Echelon:
    echelon = Echelon(_last_payoff)
    for fact in equations:
        echelon.add(fact.row, fact)
    return echelon


def contradiction(facts: Sequence[Fact], clock: Clock) -> Fact | None:
    """A false step, from facts without symbols. No game, instance or fact in it can be spared."""
    # Elimination is far better than z3 at systems that are mostly equations.
    if 2 * sum(fact.sign == "=" for fact in facts) > len(facts) and _is_solvable(facts, clock):
        return None
    found = polyhedra.clash(
        [Constraint(fact.row, fact.sign) for fact in facts],
        clock,
        [
            lambda k: getattr(facts[k].match, "games", ()),
            lambda k: (id(facts[k].match),),
        ],
    )
    return step({facts[k]: c for k, c in found.items()}) if found else None


def _is_solvable(facts: Sequence[Fact], clock: Clock) -> bool:
    echelon, rest = Echelon(_last_payoff), {}
    for fact in sorted(facts, key=lambda fact: fact.sign != "="):
        clock.left()
        if (
            row := echelon.add(fact.row) if fact.sign == "=" else echelon.reduce(fact.row)
        ) is not None:
            rest[fingerprint(row), fact.sign] = Constraint(row, fact.sign)
    return polyhedra.point(list(rest.values()), clock) is not None
