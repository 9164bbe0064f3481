"""Claims put to z3. Unknowns get numbered names, so no user's text reaches the solver."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import z3

from axioms.logic.claims import All, AnyOf, Claim, Comparison, Implies, all_of
from axioms.logic.context import Unfollowable
from axioms.logic.terms import ONE, Atom, Operation, Term
from axioms.logic.valuation import atoms

_SIGNS = {"=": "=", "≠": "distinct", "≥": ">=", "≤": "<=", ">": ">", "<": "<"}
_SECONDS_TO_SIMPLIFY = 4.0


class Undecided(Unfollowable):
    """The solver ran out of time or gave up. This is neither a yes nor a no."""


def _whole(number: int) -> str:
    return f"{number}.0" if number >= 0 else f"(- {-number}.0)"


class Question:
    """Are there values of the unknowns for which the claim is true?"""

    def __init__(self, claim: Claim) -> None:
        found = atoms(claim)
        self._names = {atom: f"x{k}" for k, atom in enumerate(found)}
        self._kinds = {atom.name for atom in found if isinstance(atom, Operation)}
        lines = [line for atom in found for line in self._introduce(atom)]
        self._text = "\n".join([*lines, f"(assert {self._claim(claim)})"])

    def _introduce(self, atom: Atom) -> Iterator[str]:
        name = self._names[atom]
        if not isinstance(atom, Operation):
            yield f"(declare-const {name} Real)"
            return
        arguments = list(map(self._number, atom.arguments))
        if atom.name == "max":
            yield f"(declare-const {name} Real)"
            yield from (f"(assert (>= {name} {x}))" for x in arguments)
            yield f"(assert (or {' '.join(f'(<= {name} {x})' for x in arguments)}))"
        elif atom.name == "floor":
            yield f"(define-fun {name} () Real (to_real (to_int {arguments[0]})))"
        else:
            yield f"(define-fun {name} () Real ({atom.name} {' '.join(arguments)}))"

    def _number(self, number: Term, *, up_to_scale: bool = False) -> str:
        form, bottom = number.linear()
        parts = [
            _whole(c) if a == ONE else f"(* {_whole(c)} {self._names[a]})" for a, c in form.items()
        ]
        text = f"(+ 0.0 {' '.join(parts)})"
        return text if up_to_scale or bottom == 1 else f"(/ {text} {bottom}.0)"

    def _claim(self, claim: Claim) -> str:
        match claim:
            case Comparison(sign, _, _, difference):
                return f"({_SIGNS[sign]} {self._number(difference, up_to_scale=True)} 0.0)"
            case All(parts):
                return f"(and {' '.join(map(self._claim, parts))})"
            case AnyOf(parts):
                return f"(or {' '.join(map(self._claim, parts))})"
            case Implies(premise, conclusion):
                return f"(=> {self._claim(premise)} {self._claim(conclusion)})"
        return "true" if claim else "false"

    def solve(self, deadline: float | None = None, also: str = "") -> dict[Atom, Fraction] | None:
        """Values, or None if there are none. An irrational value comes back rounded."""
        if self._kinds <= {"max"}:
            solver = z3.SimpleSolver() if len(self._text) < 20_000 else z3.Solver()
        else:
            solver = z3.Solver() if also or "floor" in self._kinds else z3.SolverFor("QF_NRA")
        if deadline is not None:
            if (left := deadline - time.monotonic()) <= 0:
                raise Undecided("ran out of time")
            solver.set(timeout=int(1000 * left) + 1)
        solver.from_string(self._text + also)
        answer = solver.check()
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            reason = solver.reason_unknown()
            if reason == "interrupted from keyboard":
                raise KeyboardInterrupt
            late = deadline is not None and time.monotonic() >= deadline - 0.01
            raise Undecided("ran out of time" if late else f"is beyond z3 ({reason})")
        model = solver.model()
        values = {symbol.name(): model[symbol] for symbol in model.decls() if not symbol.arity()}
        return {
            atom: _fraction(values[name])
            for atom, name in self._names.items()
            if name in values and not isinstance(atom, Operation)
        }

    def simple_solutions(
        self, first: dict[Atom, Fraction], shown: Sequence[Atom], deadline: float
    ) -> list[dict[Atom, Fraction]]:
        """Solutions, best first: the `shown` unknowns whole, small and not negative if possible."""
        names = [self._names[atom] for atom in shown if atom in self._names]
        deadline = min(deadline, time.monotonic() + _SECONDS_TO_SIMPLIFY)
        found = [first]

        def attempt(also: str) -> bool:
            with suppress(Undecided):
                soon = min(deadline, time.monotonic() + _SECONDS_TO_SIMPLIFY / 4)
                if (solution := self.solve(soon, also)) is not None:
                    found.insert(0, solution)
                    return True
            return False

        whole = "".join(f"(declare-const k{x} Int)(assert (= {x} (to_real k{x})))" for x in names)
        ranges = [(0, 2), (0, 20), (-2, 2), (-1000, 1000)]
        boxes = ["".join(f"(assert (<= {_whole(a)} {x} {b}.0))" for x in names) for a, b in ranges]
        kept = next((whole + box for box in [*boxes, ""] if attempt(whole + box)), None)
        if kept is not None:
            size = f"(+ 0 0 {' '.join(f'(abs k{x})' for x in names)})"
            least = 0
            while least < (best := sum(abs(int(found[0].get(atom, 0))) for atom in shown)):
                if time.monotonic() > deadline:
                    break
                middle = (least + best) // 2
                if not attempt(f"{kept}(assert (<= {size} {middle}))"):
                    least = middle + 1
        return found


def _fraction(value: Any) -> Fraction:
    rational = value.approx(30) if z3.is_algebraic_value(value) else value
    return Fraction(rational.as_string())


def solve(claims: Sequence[Claim], deadline: float | None = None) -> dict[Atom, Fraction] | None:
    """Values that make all the claims true, or None if there are none. Raises `Undecided`."""
    return Question(all_of(claims)).solve(deadline)
