"""The values that make a claim true, and how to get there from values that do not.

Equations eliminate unknowns. The other unknowns are settled one by one, smaller coalitions first,
and each keeps its wanted value unless a part of the claim that it completes forbids that. For the
usual premises and domains this never meets a dead end. Where it does, z3 finds a way out.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias

from axioms.logic.claims import Claim, Comparison, all_of, comparisons, conjuncts
from axioms.logic.context import Unfollowable
from axioms.logic.linear import SolvedForm
from axioms.logic.rows import Row, reciprocal
from axioms.logic.terms import ONE, Atom, Operation, Variable, unknown
from axioms.logic.valuation import Valuation, atoms
from shapley.budget import Budget

Values: TypeAlias = dict[Atom, Any]
"""Whole numbers are held as `int`, with which arithmetic is many times faster."""

_SOLVER_SECONDS = 2.0


@dataclass
class _Step:
    """What is demanded of one unknown. Each row gives a value for it in earlier unknowns."""

    floors: list[Row] = field(default_factory=list)
    ceilings: list[Row] = field(default_factory=list)
    conditions: list[Claim] = field(default_factory=list)
    turning_points: list[Row] = field(default_factory=list)
    mentioned: set[Atom] = field(default_factory=set)

    def settle(self, atom: Atom, wanted: Any, values: Values) -> Any:
        """An allowed value, or None at a dead end."""
        floor = max((_value(row, values) for row in self.floors), default=None)
        ceiling = min((_value(row, values) for row in self.ceilings), default=None)

        def options() -> Iterator[Any]:
            yield wanted
            # Bouncing off a bound, where stopping at it would leave nearly every bound tight.
            if floor is not None and wanted < floor:
                yield floor + abs(wanted)
            if ceiling is not None and wanted > ceiling:
                yield ceiling - abs(wanted)
            marks = [floor, ceiling, *(_value(row, values) for row in self.turning_points)]
            edges = sorted({x for x in marks if x is not None})
            near = (x + step for x in edges for step in (0, 1, -1))
            yield from sorted(near, key=lambda x: abs(x - wanted))
            yield from (Fraction(a + b, 2) for a, b in pairwise(edges))

        def allows(x: Any) -> bool:
            if (floor is not None and x < floor) or (ceiling is not None and x > ceiling):
                return False
            trial = Valuation({a: x if a == atom else values[a] for a in self.mentioned})
            return all(map(trial.truth, self.conditions))

        return next(filter(allows, options()), None)


class Region:
    """The solutions of a claim about the unknowns in `order`, and about any of its own."""

    def __init__(self, claim: Claim, order: Sequence[Atom]) -> None:
        self._claim = claim
        parts = conjuncts(claim)
        self._solved = SolvedForm(part for part in parts if _is_linear(part, "="))
        given, defined = set(order), self._solved.equations
        self.witnesses = [a for a in atoms(claim) if type(a) is Variable and a not in given]
        self._free = [atom for atom in (*self.witnesses, *order) if atom not in defined]
        self._rank = {atom: k for k, atom in enumerate([ONE, *self._free])}
        self._steps: dict[Atom, _Step] = defaultdict(_Step)
        self._contradictory = bool(self._solved.rest)
        self._in_free_unknowns = self._solved.substitution()
        for part in parts:
            if not _is_linear(part, "="):
                self._attach(part)
        # Hypothesis must get the same answer twice, and z3 does not promise that.
        self._way_out = lru_cache(maxsize=4096)(self._solve)

    def _attach(self, part: Any) -> None:
        """File a part of the claim under the last unknown that it mentions."""
        if _is_linear(part, "≥≤"):
            row = self._solved.reduce(part.difference.linear()[0])
            if (last := max(row, key=self._rank.__getitem__, default=ONE)) != ONE:
                step, is_floor = self._steps[last], (row[last] > 0) == (part.sign == "≥")
                (step.floors if is_floor else step.ceilings).append(_solved_for(last, row))
                return
        part = self._in_free_unknowns.claim(part)
        if isinstance(part, bool):
            self._contradictory |= not part
            return
        mentioned = [atom for atom in atoms(part) if type(atom) is Variable]
        step = self._steps[last := max(mentioned, key=self._rank.__getitem__)]
        step.conditions.append(part)
        step.mentioned.update(mentioned)
        rows = (c.difference.linear()[0] for c in comparisons(part) if _is_linear(c, c.sign))
        step.turning_points += [_solved_for(last, row) for row in rows if last in row]

    @property
    def is_empty(self) -> bool:
        """Whether there surely is no solution."""
        try:
            return self._near({}) is None
        except Unfollowable:
            return False

    def near(self, wanted: Mapping[Atom, Fraction]) -> Valuation | None:
        """A solution that keeps many of the wanted values, if one is found."""
        try:
            return self._near(wanted)
        except Unfollowable:
            return None

    def _near(self, wanted: Mapping[Atom, Fraction]) -> Valuation | None:
        if self._contradictory:
            return None
        values: Values = {ONE: 1}
        for atom in self._free:
            x = _compact(wanted.get(atom, 0))
            if atom in self._steps and (x := self._steps[atom].settle(atom, x, values)) is None:
                return self._way_out(tuple(values.items())[1:])
            values[atom] = x
        self._solved.equations.complete(values)
        return Valuation(values)

    def _solve(self, settled: Sequence[tuple[Atom, Any]]) -> Valuation | None:
        """Give up the later half of the values so far, until z3 can complete the rest."""
        from axioms.logic.smt import Undecided, solve

        budget = Budget(_SOLVER_SECONDS)
        while True:
            settled = settled[: len(settled) // 2]
            kept = all_of(unknown(atom) == x for atom, x in settled)
            if (found := solve([self._claim, kept], budget)) is not None:
                if not Valuation(found).truth(self._claim):
                    raise Undecided("has an irrational solution")
                return Valuation(found)
            if not settled:
                return None


def _is_linear(claim: Claim, signs: str) -> bool:
    return (
        isinstance(claim, Comparison)
        and claim.sign in signs
        and Operation not in map(type, claim.difference.linear()[0])
    )


def _solved_for(atom: Atom, row: Row) -> Row:
    """The value of `atom` at which the row is 0."""
    factor = -reciprocal(row[atom])
    return {other: c * factor for other, c in row.items() if other != atom}


def _value(row: Row, values: Values) -> Any:
    return sum([c * values[atom] for atom, c in row.items()])


def _compact(x: Fraction | int) -> Fraction | int:
    return x.numerator if x.denominator == 1 else x
