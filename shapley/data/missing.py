"""Cells that hold no value: empty ones, and the markers that programs write in their place."""

from collections.abc import Collection
from typing import Any

from shapley.data.columns import Column

_MARKERS = frozenset(
    {"na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "(null)", "\\n", "?", "."}
    | {"#n/a", "#na", "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"}
)
# In small letters, "none" is an answer and "nat" is a name.
_CASED_MARKERS = frozenset({"None", "NaT"})


def is_empty(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself.
        return True


def is_no_number(value: Any) -> bool:
    """In a column of numbers, no marker can be a category."""
    if isinstance(value, str):
        return (text := value.strip().lower()) in _MARKERS or text in ("", "none")
    return is_empty(value)


def emptied(column: Column, markers: Collection[Any] | None) -> tuple[Column, list[str]]:
    """The column with None for these markers, or for the usual ones, and those that it had."""
    given = None if markers is None else {*markers, *(str(marker).strip() for marker in markers)}

    def is_marker(value: Any) -> bool:
        if not isinstance(value, str):
            return given is not None and not is_empty(value) and value in given
        text = value.strip()
        if given is None:
            return text.lower() in _MARKERS or text in _CASED_MARKERS
        return bool(text) and text in given

    found = dict.fromkeys(filter(is_marker, column.values))
    if not found:
        return column, []
    values = [None if is_marker(value) else value for value in column.values]
    return column._replace(values=values), list(dict.fromkeys(str(x).strip() for x in found))
