"""Linear arithmetic as SMT-LIB text. Unknowns get numbered names, so no user's text is in it."""

from collections.abc import Callable
from typing import Any

from axioms.logic.rows import Row
from axioms.logic.terms import ONE
from shapley.numbers import exact_text

_SIGNS = {"=": "=", "≠": "distinct", "≥": ">=", "≤": "<=", ">": ">", "<": "<"}


def number(value: Any) -> str:
    top = f"{exact_text(abs(int(value.numerator)))}.0"
    top = f"(- {top})" if value < 0 else top
    return top if value.denominator == 1 else f"(/ {top} {exact_text(int(value.denominator))}.0)"


def linear_sum(row: Row, name: Callable[[Any], str]) -> str:
    parts = (number(c) if key == ONE else f"(* {number(c)} {name(key)})" for key, c in row.items())
    return f"(+ 0.0 {' '.join(parts)})"


def comparison(row: Row, sign: str, name: Callable[[Any], str]) -> str:
    """The row compared with 0."""
    return f"({_SIGNS[sign]} {linear_sum(row, name)} 0.0)"
