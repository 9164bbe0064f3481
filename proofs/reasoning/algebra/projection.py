"""The bounds on a few parameters, out of constraints that also have auxiliary unknowns."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

from axioms.logic.rows import Row, combination, scaled
from axioms.logic.terms import ONE
from proofs.reasoning.algebra.polyhedra import farkas_certificate, point, value_at
from proofs.reasoning.algebra.rows import UNIT, Constraint, fingerprint
from shapley.budget import Budget

_MOST_PARAMETERS = 6
_MOST_TO_PRUNE = 150


def project(
    constraints: Sequence[Constraint], parameters: Collection[Any], budget: Budget
) -> tuple[list[Constraint], bool]:
    """Bounds on the parameters alone, and whether they are all. The constraints have a solution."""
    known = {*parameters, ONE}
    bounds = [constraint for constraint in constraints if constraint.row.keys() <= known]
    linked = _linked([c for c in constraints if not c.row.keys() <= known], set(parameters))
    complete = not linked
    if linked and len(parameters) <= _MOST_PARAMETERS and all(s == "≥" for _, s in linked):
        with budget.task("finding the bounds on the parameters", 0.5):
            bounds += _cuts([row for row, _ in linked], [row for row, _ in bounds], known, budget)
            complete = True
    if len(bounds) <= _MOST_TO_PRUNE:
        with budget.task("dropping the bounds that follow from others", 0.5):
            for bound in bounds[::-1]:
                others = [other for other in bounds if other is not bound]
                denial = Constraint(scaled(bound.row, -1), "≥" if bound.sign == ">" else ">")
                bounds = bounds if point([*others, denial], budget) else others
    return bounds, complete


def _linked(constraints: Sequence[Constraint], unknowns: set[Any]) -> list[Constraint]:
    """Those that share an unknown with these, directly or through others."""
    found: list[Constraint] = []
    while len(found) < len(more := [c for c in constraints if not unknowns.isdisjoint(c.row)]):
        found = more
        unknowns.update(key for row, _ in found for key in row if key != ONE)
    return found


def _cuts(rows: list[Row], start: list[Row], known: set[Any], budget: Budget) -> list[Constraint]:
    """Cut off each corner for which the auxiliary unknowns have no values (Benders's method)."""
    cone = _Cone([key for key in sorted(known, key=repr) if key != ONE])
    for row in start:
        cone.cut(row)
    auxiliary = [{key: c for key, c in row.items() if key not in known} for row in rows]
    cuts, inside = [], set()
    while corner := next((g for g in cone.generators() if fingerprint(g) not in inside), None):
        here = [
            Constraint(combination([(own, 1), ({ONE: UNIT}, value_at(row, corner))]), "≥")
            for own, row in zip(auxiliary, rows, strict=True)
        ]
        if times := farkas_certificate(here, budget):
            cuts.append(combination((rows[k], c) for k, c in times.items()))
            cone.cut(cuts[-1])
        else:
            inside.add(fingerprint(corner))
    return [Constraint(row, "≥") for row in cuts]


class _Cone:
    """A polyhedron by its lines and extreme rays: the double description method.

    `ONE` is a coordinate too, so that vertices are rays.
    """

    def __init__(self, unknowns: Sequence[Any]) -> None:
        self.lines: list[Row] = [{key: UNIT} for key in unknowns]
        self.rays: list[Row] = [{ONE: UNIT}]
        self.faces: list[Row] = [{ONE: UNIT}]

    def generators(self) -> list[Row]:
        return [*self.rays, *self.lines, *(scaled(line, -1) for line in self.lines)]

    def cut(self, face: Row) -> None:
        """Keep the part where `face ≥ 0`."""

        def meeting(start: Row, towards: Row) -> Row:
            return combination(
                [(start, 1), (towards, -value_at(face, start) / value_at(face, towards))]
            )

        if crossing := next((line for line in self.lines if value_at(face, line)), None):
            self.lines = [meeting(line, crossing) for line in self.lines if line is not crossing]
            self.rays = [meeting(ray, crossing) for ray in self.rays]
            self.rays.append(scaled(crossing, 1 / value_at(face, crossing)))
        else:
            rays = self.rays
            on = [{k for k, f in enumerate(self.faces) if not value_at(f, ray)} for ray in rays]
            side = [value_at(face, ray) for ray in rays]
            self.rays = [ray for ray, x in zip(rays, side, strict=True) if x >= 0] + [
                meeting(rays[a], rays[b])
                for a, b in product(range(len(rays)), repeat=2)
                if side[a] > 0 > side[b] and sum(on[a] & on[b] <= faces for faces in on) == 2
            ]
        self.faces.append(face)
