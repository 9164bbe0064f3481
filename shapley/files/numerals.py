"""Whole columns of numbers: from the way people write them to exact values."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import Any, TypeAlias

from shapley.containers import is_masked
from shapley.errors import InputError, quoted
from shapley.limits import Limit
from shapley.numbers import exact, parse_number
from shapley.representations.dense import Dense, whole_numbers

Place: TypeAlias = Callable[[int], str]
"""Names where entry number k stands, such as "line 7: ", to start an error message."""

LONG_DIGITS = Limit(20_000_000, "digits in very long numbers")

DECIMAL = re.compile(r"[+-]?[0-9]{1,60}(?:\.[0-9]{0,60})?(?:[eE][+-]?[0-9]{1,2})?")
_RATIO = re.compile(r"(-?[0-9]{1,200})/([1-9][0-9]{0,200})")
_MOST_PLACES = 10**60

_NUMERAL = re.compile(
    r"""(?P<sign> [-+−]? )
        (?P<whole> [0-9]*
            | [1-9][0-9]{0,2} (?P<gap> [.,'’\ \u00a0\u202f\u2009] )
              [0-9]{3} (?: (?P=gap) [0-9]{3} )* )
        (?: (?! (?P=gap) ) (?P<mark> [.,] ) (?P<rest> [0-9]+ ) )?
        (?P<exponent> [eE] [-+]? [0-9]+ )?""",
    re.VERBOSE,
)
_TWO_READINGS = re.compile(r"[-+−]?[1-9][0-9]{0,2}([.,])[0-9]{3}")


def readings(text: str) -> list[str]:
    """The numbers that `text` may mean, plainly written. Text that is no numeral stays as it is.

    >>> readings("1.234,5"), readings("−2,5"), readings("1,234")
    (['1234.5'], ['-2.5'], ['1.234', '1234'])
    """
    text = text.strip()
    if match := _TWO_READINGS.fullmatch(text):
        return [text.replace(",", "."), text.replace(match[1], "")]
    return [_with_point(text)[0]]


def _with_point(text: str) -> tuple[str, str | None]:
    """A numeral with a decimal point and no grouping, and the decimal mark that it had."""
    if not (match := _NUMERAL.fullmatch(text)):
        return text, None
    sign, whole, gap, mark, rest, exponent = match.groups("")
    digits = whole.replace(gap, "") + (f".{rest}" if mark else "")
    return sign.replace("−", "-") + digits + exponent, mark or {",": ".", ".": ","}.get(gap)


def is_numeral(text: str) -> bool:
    try:
        parse_number(readings(text)[0])
    except InputError:
        return False
    return True


def respelled(texts: Sequence[str], delimiter: str) -> tuple[Sequence[str], list[int]]:
    """A column's numerals with decimal points and no grouping, and the positions left in doubt.

    In 1,234 and 1.234 the mark is decimal only if the rest of the column shows that it is.
    Failing any evidence, a point is decimal unless semicolons suggest a decimal-comma country.
    """
    if not re.search(r"[^-+/0-9eE]" if delimiter == ";" else r"[^-+/0-9eE.]", "".join(texts)):
        return texts, []
    plain, shown = [], set()
    unsure: dict[str, list[int]] = {".": [], ",": []}
    for k, text in enumerate(map(str.strip, texts)):
        numeral, mark = _with_point(text)
        plain.append(numeral)
        if mark and _TWO_READINGS.fullmatch(text):
            unsure[mark].append(k)
        elif mark:
            shown.add(mark)
    decimal_marks = shown or ({"."} if delimiter != ";" else set())
    return plain, sorted(k for mark in unsure if decimal_marks != {mark} for k in unsure[mark])


def plainly(texts: Sequence[str], delimiter: str, place: Place) -> Sequence[str]:
    """As `respelled`, for a column in which no doubt can be borne."""
    plain, doubtful = respelled(texts, delimiter)
    if doubtful:
        raise InputError(place(doubtful[0]) + ambiguity(texts[doubtful[0]]))
    return plain


def ambiguity(text: str) -> str:
    whole = readings(text)[1]
    return (
        f"{quoted(text)} is ambiguous: write {whole} if the mark groups thousands, "
        f"or {text.strip()}0 if it is a decimal mark"
    )


def exact_table(entries: Sequence[Any], place: Place) -> Dense:
    """Numbers or plain numerals, exactly. Decimals are read without making a fraction of each."""
    if str not in set(map(type, entries)):
        try:
            return Dense.of(entries)
        except InputError:
            pass  # The slow way finds the place.
    tops, bottoms, digits = [], [], 0
    for k, entry in enumerate(entries):
        text = entry if type(entry) is str else ""
        if DECIMAL.fullmatch(text):
            top, bottom = Decimal(text).as_integer_ratio()
        elif ratio := _RATIO.fullmatch(text):
            top, bottom = int(ratio[1]), int(ratio[2])
        else:
            number = exact_at(entry, k, place)
            top, bottom = getattr(number, "numerator", number), getattr(number, "denominator", 1)
            if not isinstance(top, int):  # A symbol.
                return Dense.of([exact_at(x, k, place) for k, x in enumerate(entries)])
            digits += max(top.bit_length() + bottom.bit_length() - 1000, 0) * 3 // 10
            LONG_DIGITS.enforce(digits)
        tops.append(top)
        bottoms.append(bottom)
    distinct = set(bottoms)
    if any(_MOST_PLACES % bottom for bottom in distinct):
        return Dense.of(list(map(Fraction, tops, bottoms)))
    common = lcm(*distinct)
    scaled = [top * (common // bottom) for top, bottom in zip(tops, bottoms, strict=True)]
    return Dense(whole_numbers(scaled), common)


def exact_at(entry: Any, k: int, place: Place) -> Any:
    try:
        if entry is None or is_masked(entry) or (isinstance(entry, str) and not entry.strip()):
            raise InputError("the number is missing")
        return exact(entry)
    except InputError as error:
        raise type(error)(f"{place(k)}{error}") from None
