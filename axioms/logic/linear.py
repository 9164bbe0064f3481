"""Linear premises, solved by substitution. Most questions about linear rules end here.

An equation eliminates one unknown. So does an inequality, in favour of a slack that cannot be
negative. A conclusion follows if, in the unknowns that are left, its sign is evident.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from axioms.logic.claims import AnyOf, Claim, Comparison
from axioms.logic.rows import Echelon, Row
from axioms.logic.terms import ONE, Operation, total, unknown
from axioms.logic.valuation import Substitution, is_linear


@dataclass(eq=False, slots=True)
class Slack:
    """The amount by which an inequality holds: at least 0, or above 0 if it is strict."""

    strict: bool


def _oriented(claim: Comparison) -> Row:
    """The row that the comparison says is 0, at least 0, or above 0."""
    form = claim.difference.linear()[0]
    return {atom: -c for atom, c in form.items()} if claim.sign in "≤<" else form


def _first_free(row: Row) -> Any:
    return next((atom for atom in row if type(atom) is not Slack and atom != ONE), None)


class SolvedForm:
    """Premises as `equations` that eliminate some unknowns, and a `rest` that did not fit.

    Non-linear operations count as unknowns, which can lose conclusions but never adds one.
    """

    def __init__(self, premises: Iterable[Claim]) -> None:
        self.equations = Echelon(_first_free)
        self.rest: list[Claim] = []
        self._linear = True
        for premise in sorted(premises, key=lambda p: getattr(p, "sign", "") != "="):
            if not (isinstance(premise, Comparison) and premise.sign != "≠" and self._add(premise)):
                self.rest.append(premise)

    def _add(self, premise: Comparison) -> bool:
        row = _oriented(premise)
        self._linear &= Operation not in map(type, row)
        slack = Slack(premise.sign in "<>")
        left = self.equations.add(row if premise.sign == "=" else row | {slack: -1})
        if left is None:
            return True
        left.pop(slack, None)
        return _is_evident(left, premise.sign)

    def reduce(self, row: Row) -> Row:
        """The row without the unknowns that are eliminated."""
        return self.equations.reduce(row)

    def substitution(self) -> Substitution:
        """Rewrites terms without the eliminated unknowns. The premises must all be equations."""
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
