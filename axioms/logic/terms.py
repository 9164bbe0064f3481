"""Unknown real numbers that behave like fractions.

A term is a sparse linear form over atoms. An atom is a variable, a payoff of the rule, or a
non-linear operation on other terms.
"""

import math
import operator
import sys
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from numbers import Complex, Real
from typing import Any, NamedTuple, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from axioms.logic.claims import COMPARISONS, Comparison
from axioms.logic.context import Unfollowable, current, give_up, package_of
from shapley.numbers import Symbolic, Worth, exact, read_float


class Variable(NamedTuple):
    """A quantified number: the index is a mask for a game, and a position for a vector."""

    name: str
    index: int = 0  # type: ignore[assignment]


class Payoff(NamedTuple):
    """What the rule pays the player at `position`, in the game of its `call`-th application."""

    call: int
    position: int


class Operation:
    """One of `OPERATIONS`, applied to terms. Equal operations are the same object."""

    __slots__ = ("__weakref__", "arguments", "name")

    def __init__(self, name: str, arguments: tuple["Term", ...]) -> None:
        self.name, self.arguments = name, arguments


Atom: TypeAlias = Variable | Payoff | Operation
Form: TypeAlias = dict[Atom, int]

ONE = Variable("")
"""The atom whose coefficient is the constant."""


def _modest(k: Fraction) -> int:
    if abs(k) > 1000:
        raise Unfollowable("the weights treat a size above 1,000 as a special case")
    return int(k)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "*": operator.mul,
    # A branch has ruled out b = 0 wherever the value counts.
    "/": lambda a, b: a / b if b else Fraction(0),
    "max": lambda *numbers: max(numbers),
    "floor": lambda a: Fraction(math.floor(a)),
    "round": lambda a: Fraction(round(a)),
    "!": lambda k: Fraction(math.factorial(max(_modest(k), 0))),
    "^": lambda base, k: base ** _modest(k),
}
SIZES = Variable("n", -1), Variable("s", -1)
"""The only unknowns that are whole numbers, and so may have factorials or be exponents."""

_operations: WeakValueDictionary[Hashable, Operation] = WeakValueDictionary()
_TYPE_BLIND = ("shapley", "axioms", "proofs", "fractions", "numpy")
"""Packages whose questions about a term's type get the same answers as for a real worth."""
_UNIT: Form = {ONE: 1}


class Term(Symbolic, Fraction):
    """The number `form · top / bottom + rest`.

    Sums are chained through `rest` and added up only when needed, so a long sum takes linear
    time. Terms are fractions by class, so they offer a rule the very interface of a real worth,
    and whatever they do not override reaches for a numerator and ends the run.
    """

    __slots__ = ("_bottom", "_form", "_rest", "_top")
    _form: Form
    _top: int
    _bottom: int
    _rest: "Term | None"

    def linear(self) -> tuple[Form, int]:
        """Whole coefficients, none of them 0, and their common positive denominator."""
        if self._rest is not None or self._top != 1:
            links, link, bottom = [], self, 1
            while True:
                links.append(link)
                if link._bottom != bottom:
                    bottom = math.lcm(bottom, link._bottom)
                if link._rest is None:
                    break
                link = link._rest
            form: Form = {}
            for link in reversed(links):
                factor = link._top * (bottom // link._bottom)
                for atom, coefficient in link._form.items():
                    form[atom] = form.get(atom, 0) + factor * coefficient
            if 0 in form.values():
                form = {atom: c for atom, c in form.items() if c}
            self._form, self._top, self._bottom, self._rest = form, 1, bottom, None
        return self._form, self._bottom

    def coefficients(self) -> dict[Atom, Fraction]:
        form, bottom = self.linear()
        return {atom: Fraction(c, bottom) for atom, c in form.items()}

    def key(self) -> Hashable:
        """Equal for terms that are written alike."""
        form, bottom = self.linear()
        common = math.gcd(bottom, *form.values())
        return frozenset((atom, c // common) for atom, c in form.items()), bottom // common

    def constant(self) -> Fraction | None:
        form, bottom = self.linear()
        known = len(form) == (ONE in form)
        return Fraction(form.get(ONE, 0), bottom) if known else None

    def vanishes(self) -> bool:
        return not self.linear()[0]

    def _scaled(self, top: int, bottom: int) -> "Term":
        if self._rest is not None:
            self.linear()
        return _make(self._form, self._top * top, self._bottom * bottom, None)

    def __add__(self, other: Any) -> Any:
        if type(other) is not Term and (other := _operand(other)) is NotImplemented:
            return other
        if other._rest is not None:
            if self._rest is None:
                return _make(self._form, self._top, self._bottom, other)
            other.linear()
        return _make(other._form, other._top, other._bottom, self)

    def __sub__(self, other: Any) -> Any:
        if type(other) is not Term and (other := _operand(other)) is NotImplemented:
            return other
        if other._rest is not None:
            other.linear()
        return _make(other._form, -other._top, other._bottom, self)

    def __mul__(self, other: Any) -> Any:
        if type(other) is not Term and (other := _operand(other)) is NotImplemented:
            return other
        if other._form is _UNIT and other._rest is None:
            return self._scaled(other._top, other._bottom)
        (short, p), (long, q) = sorted((self.linear(), other.linear()), key=lambda x: len(x[0]))
        if len(short) > 1:
            return operation("*", self, other)
        # Multiplying out by a single atom lets a·(x + y) and a·x + a·y cancel.
        return total(
            _product(a, b)._scaled(c * d, p * q) for a, c in short.items() for b, d in long.items()
        )

    def __truediv__(self, other: Any) -> Any:
        if type(other) is not Term and (other := _operand(other)) is NotImplemented:
            return other
        if other == 0:
            raise ZeroDivisionError("division by zero")
        divisor = other.constant()
        return operation("/", self, other) if divisor is None else self * (1 / divisor)

    def __pow__(self, exponent: Any) -> Any:
        power, base = term(exponent).constant(), self.constant()
        if power is None and base is not None and base > 0 and exponent._is_whole():
            return operation("^", base, exponent)
        if power is None or power.denominator != 1 or abs(power) > 16:
            give_up("takes a root or a high power of a worth")
        result = math.prod([self] * abs(power.numerator), start=term(1))
        return result if power >= 0 else 1 / result

    def _is_whole(self) -> bool:
        return all(
            a in (ONE, *SIZES) and c.denominator == 1 for a, c in self.coefficients().items()
        )

    def factorial(self) -> "Term":
        if not self._is_whole():
            give_up("takes the factorial of something other than a sum of n, s and whole numbers")
        if self < 0:
            raise ValueError("factorial of a negative number")
        return operation("!", self)

    def __neg__(self) -> "Term":
        return self._scaled(-1, 1)

    def __abs__(self) -> "Term":
        return operation("max", self, -self)

    def __floor__(self) -> Any:
        return operation("floor", self)

    def __ceil__(self) -> Any:
        return -math.floor(-self)

    def __trunc__(self) -> Any:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self, digits: Any = None) -> Any:
        unit = Fraction(10) ** -(digits or 0)
        return operation("round", self / unit) * unit

    def __floordiv__(self, other: Any) -> Any:
        return math.floor(self / other)

    def __mod__(self, other: Any) -> Any:
        return self - other * (self // other)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __deepcopy__(self, memo: Any = None) -> "Term":
        return self

    __copy__ = __pos__ = __deepcopy__
    __radd__ = __add__
    __rmul__ = __mul__

    def __hash__(self) -> NoReturn:  # type: ignore[override]
        give_up("hashes a worth, as a set member or a key")

    def __float__(self) -> NoReturn:
        give_up("turns a worth into a float")

    def __repr__(self, *_: object) -> str:
        if current.get():
            give_up("turns a worth into text")
        return f"<Term {self.coefficients()}>"

    __str__ = __format__ = __repr__

    @property
    def _numerator(self) -> NoReturn:
        give_up("needs the digits of a worth, as int(), numpy or a solver does")

    _denominator = _numerator

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` ends up here. A rule that asks might take a branch unseen."""
        frame = sys._getframe(1)
        while package_of(frame) == "abc" and frame.f_back:
            frame = frame.f_back
        if current.get() and package_of(frame) not in _TYPE_BLIND:
            give_up("inspects the type of a worth")
        return Term


def _reflected(name: str) -> Callable[[Term, Any], Any]:
    def method(self: Term, other: Any) -> Any:
        left = _operand(other)
        return left if left is NotImplemented else getattr(left, name)(self)

    return method


def _comparison(sign: str) -> Callable[[Term, Any], Any]:
    def method(self: Term, other: Any) -> Any:
        if isinstance(other, float) and not math.isfinite(other):
            return COMPARISONS[sign](0.0, other)
        if type(other) is not Term and (other := _operand(other)) is NotImplemented:
            return other
        difference = self - other
        if (known := difference.constant()) is not None:
            return COMPARISONS[sign](known, 0)
        claim = Comparison(sign, self, other, difference)
        return run.decide(claim) if (run := current.get()) and run.eager else claim

    return method


for _name in ("sub", "truediv", "floordiv", "mod", "divmod", "pow"):
    setattr(Term, f"__r{_name}__", _reflected(f"__{_name}__"))
for _sign, _compare in COMPARISONS.items():
    setattr(Term, f"__{_compare.__name__}__", _comparison(_sign))


def _make(form: Form, top: int, bottom: int, rest: Term | None) -> Term:
    made = object.__new__(Term)
    made._form, made._top, made._bottom, made._rest = form, top, bottom, rest
    return made


def _operand(value: Any) -> Any:
    """A real number as a term. Arrays and the like get their own turn at the operator."""
    kind = type(value)
    if kind is not int and kind is not Fraction:
        if kind is float and math.isfinite(value):
            value = read_float(value)
        elif isinstance(value, Real) and math.isfinite(value):
            value = exact(value)
        elif isinstance(value, Complex):
            give_up(f"computes with {value}, which is not a real number")
        else:
            return NotImplemented
    return _make(_UNIT, value.numerator, value.denominator, None)


def term(value: Worth) -> Term:
    """Any number as a term."""
    found: Term = value if type(value) is Term else _operand(value)
    return give_up("computes with symbols of its own") if found is NotImplemented else found


def unknown(atom: Atom) -> Term:
    return _make({atom: 1}, 1, 1, None)


def total(terms: Iterable[Worth]) -> Term:
    result: Term = sum(terms, _make({}, 1, 1, None))
    return result


def operation(name: str, *arguments: Worth) -> Term:
    terms = tuple(map(term, arguments))
    constants = [argument.constant() for argument in terms]
    if all(constant is not None for constant in constants):
        return term(OPERATIONS[name](*constants))
    keys = [argument.key() for argument in terms]
    if name == "max" and len(set(keys)) == 1:
        return terms[0]
    key = name, frozenset(keys) if name in ("*", "max") else tuple(keys)
    return unknown(_operations.setdefault(key, Operation(name, terms)))


def _product(a: Atom, b: Atom) -> Term:
    if a == ONE or b == ONE:
        return unknown(b if a == ONE else a)
    return operation("*", unknown(a), unknown(b))
