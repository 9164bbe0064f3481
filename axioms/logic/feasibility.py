"""Whether a claim about a few unknowns can be true, such as "x is in the core" of a given game."""

from axioms.logic.claims import Claim, Comparison, conjuncts
from axioms.logic.terms import ONE, Operation
from axioms.logic.valuation import atoms
from shapley.kernels.simplex import minimise
from shapley.representations.dense import whole_numbers

_DIRECTIONS = {"≥": [1], "≤": [-1], "=": [1, -1]}


def is_feasible(claim: Claim) -> bool:
    """A linear program where the claim is one, since that is much faster; otherwise z3."""
    columns, parts = list(atoms(claim)), conjuncts(claim)
    comparisons = [p for p in parts if isinstance(p, Comparison) and p.sign in _DIRECTIONS]
    if len(comparisons) < len(parts) or Operation in map(type, columns) or not columns:
        from axioms.logic.smt import solve

        return solve([claim]) is not None
    rows = [
        (direction, comparison.difference.linear()[0])
        for comparison in comparisons
        for direction in _DIRECTIONS[comparison.sign]
    ]
    entries = whole_numbers([d * form.get(atom, 0) for d, form in rows for atom in columns])
    bounds = whole_numbers([-d * form.get(ONE, 0) for d, form in rows])
    return minimise([0] * len(columns), entries.reshape(len(rows), -1), bounds) is not None
