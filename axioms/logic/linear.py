"""Linear premises, solved by substitution. Most questions about linear rules end here.

An equation eliminates one unknown. So does an inequality, in favour of a slack that cannot be
negative. A conclusion follows if, in the unknowns that are left, its sign is evident.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import Any, TypeAlias

from axioms.logic.claims import AnyOf, Claim, Comparison
from axioms.logic.terms import ONE, Operation, total, unknown
from axioms.logic.valuation import Substitution, is_linear

Row: TypeAlias = dict[Any, Any]
"""Coefficients by atom or slack."""


@dataclass(eq=False, slots=True)
class Slack:
    """The amount by which an inequality holds: at least 0, or above 0 if it is strict."""

    strict: bool


def _oriented(claim: Comparison) -> Row:
    """The row that the comparison says is 0, at least 0, or above 0."""
    form = claim.difference.linear()[0]
    return {atom: -c for atom, c in form.items()} if claim.sign in "≤<" else dict(form)


class SolvedForm:
    """Premises as `definitions` of some unknowns, and a `rest` that did not fit that form.

    A definition mentions only slacks, free unknowns, and unknowns defined after it. Non-linear
    operations count as unknowns, which can lose conclusions but never adds one.
    """

    def __init__(self, premises: Iterable[Claim]) -> None:
        self.definitions: list[tuple[Any, Row]] = []
        self.rest: list[Claim] = []
        self._position: dict[Any, int] = {}
        self._linear = True
        for premise in sorted(premises, key=lambda p: getattr(p, "sign", "") != "="):
            if not (isinstance(premise, Comparison) and premise.sign != "≠" and self._add(premise)):
                self.rest.append(premise)

    def _add(self, premise: Comparison) -> bool:
        row = self.reduce(_oriented(premise))
        free = [atom for atom in row if type(atom) is not Slack and atom != ONE]
        if not free:
            return _is_evident(row, premise.sign)
        self._linear &= Operation not in map(type, free)
        if premise.sign != "=":
            row[Slack(premise.sign in "<>")] = -1
        pivot = free[0]
        c = row.pop(pivot)
        factor = -c if c in (1, -1) else Fraction(-1) / c
        self._position[pivot] = len(self.definitions)
        self.definitions.append((pivot, {atom: x * factor for atom, x in row.items()}))
        return True

    def reduce(self, row: Row) -> Row:
        """Rewrite the row, in place, without the defined unknowns."""
        due = [self._position[atom] for atom in row if atom in self._position]
        heapify(due)
        while due:
            pivot, definition = self.definitions[heappop(due)]
            if factor := row.pop(pivot, 0):
                for atom, c in definition.items():
                    if atom not in row and atom in self._position:
                        heappush(due, self._position[atom])
                    if value := row.get(atom, 0) + factor * c:
                        row[atom] = value
                    else:
                        del row[atom]
        return row

    def substitution(self) -> Substitution:
        """Rewrites terms without the defined unknowns. The premises must all be equations."""
        return Substitution(
            lambda atom: total(unknown(other) * c for other, c in self.reduce({atom: 1}).items())
        )

    @property
    def satisfiable(self) -> bool:
        """True if the premises surely have a solution. False says nothing."""
        return self._linear and not self.rest

    def entails(self, conclusion: Comparison) -> bool:
        """True if the conclusion surely follows. False says nothing."""
        row = self.reduce(_oriented(conclusion))
        if _is_evident(row, conclusion.sign):
            return True
        # A sum of slacks is above 0 if some premise says that one of those slacks is.
        return (
            conclusion.sign in "<>"
            and _is_evident(row, "≥")
            and any(self._needs_a_slack_of(row, premise) for premise in self.rest)
        )

    def _needs_a_slack_of(self, row: Row, premise: Claim) -> bool:
        return all(
            isinstance(option, Comparison)
            and option.sign in "<>≠"
            and self.reduce(_oriented(option)).keys() <= row.keys()
            for option in (premise.parts if isinstance(premise, AnyOf) else [premise])
        )


def _is_evident(row: Row, sign: str) -> bool:
    if sign in "=≠":
        return not row if sign == "=" else row.keys() == {ONE}
    if not all((type(atom) is Slack or atom == ONE) and c > 0 for atom, c in row.items()):
        return False
    return sign in "≥≤" or any(atom == ONE or atom.strict for atom in row)


def _cancels(premises: Sequence[Claim], conclusion: Comparison) -> bool:
    """Whether the sides become alike once the equations are put inside their operations too."""
    equations = [p for p in premises if getattr(p, "sign", "") == "=" and is_linear(p)]
    return SolvedForm(equations).substitution().claim(conclusion) is True


def follows(premises: Sequence[Claim], conclusion: Claim) -> bool:
    """True if substitution shows that the conclusion follows. False says nothing."""
    if not isinstance(conclusion, Comparison):
        return conclusion is True
    goal = _oriented(conclusion)
    if Operation in map(type, goal) and _cancels(premises, conclusion):
        return True

    def pulls_against_goal(premise: Claim) -> bool:
        row = _oriented(premise) if isinstance(premise, Comparison) else {}
        return any(c * goal.get(atom, 0) <= 0 for atom, c in row.items())

    # There are only so many unknowns to eliminate: spend them first on what the goal resembles.
    return SolvedForm(sorted(premises, key=pulls_against_goal)).entails(conclusion)
