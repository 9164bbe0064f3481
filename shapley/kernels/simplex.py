"""Exact linear programs with few unknowns and very many constraints, one for each coalition."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

import numpy as np

from shapley.kernels.limbs import Array


class Optimum(NamedTuple):
    point: list[Fraction]
    binding: list[int]
    """The constraints with a positive multiplier. They are tight at every optimum."""


def product(rows: Array, vector: Sequence[int], less: Array | None = None, times: int = 1) -> Array:
    """rows·vector − times·less, in int64 only where that cannot overflow."""
    less = np.zeros(1, dtype=np.int64) if less is None else less
    reach = max(int(rows.max()), -int(rows.min()), 1) * sum(map(abs, vector))
    reach += max(int(less.max()), -int(less.min()), 1) * times
    kind = np.int64 if reach < 2**63 else object
    result: Array = rows.astype(kind, copy=False) @ np.array(vector, dtype=kind)
    result -= less.astype(kind, copy=False) * times
    return result


def minimise(cost: Sequence[int], rows: Array, bounds: Array) -> Optimum | None:
    """Minimise cost·y where rows·y ≥ bounds. None if that is infeasible or unbounded.

    This is the dual simplex method in whole numbers. It starts at a far corner of a box, which
    grows for as long as the answer leans on it. No vertex lies beyond Hadamard's bound.
    """
    d = len(cost)
    largest = max(int(bounds.max()), -int(bounds.min()), 1)
    hadamard = largest * prod([d * max(int(rows.max()), -int(rows.min()), 1)] * (d + 1))
    box = 2 * d * largest
    basis: list[int | None] = [None] * d
    # Row k holds the multiplier of basis[k], then a row of the basis's inverse, times `scale`.
    tableau = [
        [abs(c), *((-1 if c < 0 else 1) * (j == k) for j in range(d))] for k, c in enumerate(cost)
    ]
    signs = [-1 if c < 0 else 1 for c in cost]
    scale = 1
    while True:
        levels = [-box if b is None else int(bounds[b]) for b in basis]
        point = [sum(x * t[1 + j] for x, t in zip(levels, tableau, strict=True)) for j in range(d)]
        slack = product(rows, point, bounds, scale)
        entering = int(np.argmin(slack))
        if slack[entering] >= 0:
            weights = [line[0] for line in tableau]
            solved = Optimum(
                [Fraction(y, scale) for y in point],
                [b for b, weight in zip(basis, weights, strict=True) if weight and b is not None],
            )
        else:
            row = rows[entering].tolist()
            weights = [sum(a * t for a, t in zip(row, line[1:], strict=True)) for line in tableau]
            solved = None
            if candidates := [k for k in range(d) if weights[k] > 0]:
                leaving = _lexicographic_ratio_test(tableau, weights, signs, candidates)
                pivot, chosen = weights[leaving], tableau[leaving]
                tableau = [
                    [(pivot * a - weight * b) // scale for a, b in zip(line, chosen, strict=True)]
                    for line, weight in zip(tableau, weights, strict=True)
                ]
                tableau[leaving], basis[leaving], scale = chosen, entering, pivot
                continue
        if not any(weight and b is None for b, weight in zip(basis, weights, strict=True)):
            return solved
        if box > hadamard:
            return None
        box *= box


def _lexicographic_ratio_test(
    tableau: list[list[int]], weights: list[int], signs: list[int], candidates: list[int]
) -> int:
    """Breaking ties by the rows of the inverse rules out cycling."""
    for j, sign in enumerate([1, *signs]):
        ratios = {k: Fraction(sign * tableau[k][j], weights[k]) for k in candidates}
        least = min(ratios.values())
        candidates = [k for k in candidates if ratios[k] == least]
        if len(candidates) == 1:
            break
    return candidates[0]
