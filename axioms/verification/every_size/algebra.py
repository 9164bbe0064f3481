"""Identities, signs and sums of expressions in n and s that have factorials and powers."""

import math
from collections.abc import Sequence
from typing import Any

import sympy

from axioms.logic.claims import COMPARISONS, Claim, Comparison, any_of, not_
from axioms.logic.context import Unfollowable
from axioms.logic.smt import solve
from axioms.logic.terms import ONE, SIZES, Atom, Operation, Term, Variable, term, total, unknown
from axioms.logic.traits import SIZE
from axioms.logic.valuation import Valuation, is_linear
from shapley.budget import Budget
from shapley.numbers import exact

N, S = (unknown(size).marked(SIZE) for size in SIZES)
n, s = sympy.symbols("n s", integer=True)
_FUNCTIONS: dict[str, Any] = {
    "*": sympy.Mul,
    "/": lambda a, b: a / b,
    "!": sympy.factorial,
    "^": sympy.Pow,
}


def expression(number: Any) -> Any:
    """A term in n and s, as sympy writes it."""

    def of_atom(atom: Atom) -> Any:
        if not isinstance(atom, Operation):
            return 1 if atom == ONE else (n, s)[SIZES.index(atom)]
        if atom.name not in _FUNCTIONS:
            raise Unfollowable(
                "the weights use rounding, `max`, `min` or `abs`: write that with `if`"
            )
        return _FUNCTIONS[atom.name](*map(expression, atom.arguments))

    pairs = term(number).coefficients().items()
    return sympy.Add(*(sympy.Rational(c) * of_atom(atom) for atom, c in pairs))


def rational(formula: Any) -> Any:
    """The formula as a ratio of polynomials in n, s and new symbols that are all positive.

    (k + 2)! becomes k!·(k + 1)·(k + 2) where k! is the lowest of its family, and 6^(n + 1) becomes
    6·2^n·3^n. What was k!, 2^n or 3^n is then a symbol.
    """
    replacements = {}
    factorials = [(f, *f.args[0].expand().as_coeff_Add()) for f in formula.atoms(sympy.factorial)]
    for factorial, offset, family in factorials:
        lowest = min(other for _, other, kin in factorials if kin == family)
        rising = math.prod(family + k for k in range(lowest + 1, offset + 1))
        replacements[factorial] = sympy.Symbol(f"({family + lowest})!") * rising
    for power in formula.atoms(sympy.Pow):
        if power.exp.free_symbols:
            exponents = power.exp.expand().as_coefficients_dict().items()
            replacements[power] = math.prod(
                (sympy.Integer(prime) if x == 1 else sympy.Symbol(f"{prime}^{x}")) ** (k * c)
                for prime, k in sympy.factorrat(power.base).items()
                for x, c in exponents
            )
    return sympy.cancel(formula.xreplace(replacements))


class SizeRange:
    """The whole numbers n and s that meet some linear conditions."""

    def __init__(self, conditions: Sequence[Claim], budget: Budget) -> None:
        self.conditions = list(map(_tightened, filter(is_linear, conditions)))
        self.budget = budget

    def point(self, *also: Claim) -> Valuation | None:
        whole = [math.floor(N) == N, math.floor(S) == S]
        values = solve([*self.conditions, *whole, *also], self.budget)
        return None if values is None else Valuation(values)

    def _pinned(self, formula: Any) -> Any:
        """Use what the region fixes, so that (n − s)! and 1! are seen to be the same."""
        inside = self.point()
        assert inside
        for quantity, symbol, rest in ((S - N, s, n), (S, s, 0), (N, n, 0)):
            if not self.point(quantity != (value := inside.value(quantity))):
                formula = formula.subs(symbol, rest + sympy.Rational(value))
        return formula

    def shows(self, formula: Any, sign: str) -> bool:
        """Whether `formula sign 0` is certain here, given that the formula is defined."""
        if not self.point():
            return True
        top, bottom = sympy.fraction(rational(self._pinned(formula)))
        if top == 0 or sign == "=":
            return top == 0 and sign in "=≥"
        symbols = sorted((top * bottom).free_symbols | {n, s}, key=str)
        unknowns = [{n: N, s: S}.get(x, unknown(Variable(x.name))) for x in symbols]

        def as_term(polynomial: Any) -> Term:
            return total(
                exact(c) * math.prod(x**k for x, k in zip(unknowns, powers, strict=True))
                for powers, c in sympy.Poly(polynomial, *symbols).terms()
            )

        positive = [x > 0 for x in unknowns if x is not N and x is not S]
        claim = COMPARISONS[sign](as_term(top) * as_term(bottom), 0)
        # Over the reals, where z3 is complete. That can only add counterexamples.
        return solve([*self.conditions, *positive, not_(claim)], self.budget) is None


def _tightened(claim: Claim) -> Claim:
    """Between whole numbers, more means at least 1 more."""
    if not isinstance(claim, Comparison) or claim.sign not in "<>≠":
        return claim
    gap = claim.difference * claim.difference.linear()[1]
    return any_of([claim.sign != "<" and gap >= 1, claim.sign != ">" and gap <= -1])


def middle_sum(summand: Any, margin: int) -> Any:
    """Σ summand over margin < s ≤ n − margin, for parts constant in s or binomial.

    A binomial part is c·C(n−1, s−1)·r^(s−1), whose whole sum is c·(1 + r)^(n−1).
    """
    result = sympy.Integer(0)
    for part in sympy.Add.make_args(sympy.expand_mul(summand)):
        if part == 0:
            continue
        step, first = rational(part.subs(s, s + 1) / part), part.subs(s, margin + 1)
        r = sympy.cancel(step * s / (n - s))
        if step == 1:
            result += first * (n - 2 * margin)
        elif r.is_Rational and r > 0:
            choose = [sympy.expand_func(sympy.binomial(n - 1, k)) for k in range(margin + 1)]
            ends = sum(choose[k] * (r**k + r ** (n - 1 - k)) for k in range(margin))
            result += first / (choose[margin] * r**margin) * ((1 + r) ** (n - 1) - ends)
        else:
            raise Unfollowable("the sum of the weights has no closed form that is known here")
    return result
