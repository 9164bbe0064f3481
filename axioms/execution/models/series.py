"""The model of a pandas series, and of a data frame that is summed or averaged by column."""

import operator
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from axioms.execution.models.arrays import Array, apply, array
from axioms.execution.models.types import as_float, is_instance, stand_in
from axioms.execution.opaque import ARITHMETIC
from axioms.logic.context import give_up


class _Model:
    stands_for: str

    def specimen(self) -> Any:
        return getattr(sys.modules["pandas"], self.stands_for)()

    def __getattr__(self, name: str) -> Any:
        if hasattr(getattr(sys.modules["pandas"], self.stands_for), name) and name[0] != "_":
            give_up(f"uses pandas' {self.stands_for}.{name}, which cannot be followed")
        raise AttributeError(f"{self.stands_for!r} object has no attribute {name!r}")

    def __bool__(self) -> bool:
        raise ValueError(f"The truth value of a {self.stands_for} is ambiguous.")


class Series(_Model):
    stands_for = "Series"
    labels: tuple[Any, ...] = ()

    def __init__(self, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None):
        labels = None if index is None else tuple(index)
        if isinstance(data, Mapping | Series):
            labels = tuple(data.keys()) if labels is None else labels
            data = [data[label] for label in labels]
        elif type(data) is Array:
            data = data.copy()
        elif hasattr(data, "__iter__"):
            data = list(data)
        elif labels is not None:
            data = [np.nan if data is None else data] * len(labels)
        self.values, self.name = array(data, dtype), name
        self.labels = tuple(range(len(self.values))) if labels is None else labels
        if self.values.shape != (len(set(self.labels)),) or len(self.labels) != len(self.values):
            give_up("makes a series whose labels do not match its values one to one")

    index = property(lambda self: self.labels)
    dtype = property(lambda self: self.values.dtype)
    loc = at = property(lambda self: self)

    def _position(self, label: Any) -> int:
        if type(label) not in (int, str) or label not in self.labels:
            give_up("uses a series by something other than one of its labels")
        return self.labels.index(label)

    def __getitem__(self, label: Any) -> Any:
        return self.values[self._position(label)]

    def __setitem__(self, label: Any, value: Any) -> None:
        if self.dtype.kind != "O" and not (self.dtype.kind == "f" and is_instance(value, float)):
            give_up("puts a number of another type into a series")
        self.values[self._position(label)] = value

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Any]:
        yield from self.values

    def __contains__(self, label: Any) -> bool:
        return label in self.labels

    def __repr__(self, *_: object) -> str:
        return repr(self.to_dict())

    __format__ = __repr__

    def keys(self) -> tuple[Any, ...]:
        return self.labels

    def items(self) -> Iterator[tuple[Any, Any]]:
        return zip(self.labels, self.values, strict=True)

    def to_dict(self) -> dict[Any, Any]:
        return dict(self.items())

    def tolist(self) -> Any:
        return self.values.tolist()

    def to_numpy(self, dtype: Any = None) -> Any:
        return array(self.values, dtype)

    def astype(self, dtype: Any) -> "Series":
        return Series(self, dtype=dtype)

    def copy(self) -> "Series":
        return Series(self.values, self.labels)

    def rename(self, name: Any) -> "Series":
        return self.copy() if isinstance(name, str) else give_up("renames the labels of a series")

    def reindex(self, labels: Any) -> "Series":
        return Series(self, labels)

    def sort_index(self) -> "Series":
        return Series(self, sorted(self.labels))

    def sum(self) -> Any:
        return self.values.sum()

    def mean(self) -> Any:
        return as_float(self.sum()) / len(self)


def _operator(name: str, order: int) -> Callable[[Series, Any], Series]:
    def method(self: Series, other: Any) -> Series:
        if isinstance(other, Series) and other.labels != self.labels:
            give_up("combines series that have different labels")
        return Series(apply(getattr(operator, name), *(self, other)[::order]), self.labels)

    return method


def _in_place(name: str) -> Callable[[Series, Any], Series]:
    def method(self: Series, other: Any) -> Series:
        self.values = _operator(name, 1)(self, other).values
        return self

    return method


for _name in ARITHMETIC[:4]:
    setattr(Series, f"__{_name}__", _operator(_name, 1))
    setattr(Series, f"__r{_name}__", _operator(_name, -1))
    setattr(Series, f"__i{_name}__", _in_place(_name))
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Series, f"__{_name}__", _operator(_name, 1))


class DataFrame(_Model):
    stands_for = "DataFrame"

    def __init__(self, data: Any, index: Any = None, columns: Any = None) -> None:
        if not isinstance(data, Mapping):
            rows = [row if isinstance(row, Mapping) else _by_column(row, columns) for row in data]
            if any(row.keys() != rows[0].keys() for row in rows):
                give_up("makes a data frame with missing values")
            data = {name: [row[name] for row in rows] for name in rows[0]}
        self._columns = {name: Series(data[name], index) for name in columns or data}

    def __getitem__(self, name: Any) -> Series:
        return self._columns[name] if type(name) in (int, str) else give_up("slices a data frame")

    def _reduced(self, reduce: Callable[[Series], Any], axis: Any) -> Series:
        if axis != 0:
            give_up("reduces a data frame by row")
        return Series({name: reduce(column) for name, column in self._columns.items()})

    def sum(self, axis: Any = 0) -> Series:
        return self._reduced(Series.sum, axis)

    def mean(self, axis: Any = 0) -> Series:
        return self._reduced(Series.mean, axis)


def _by_column(row: Any, columns: Any) -> dict[Any, Any]:
    return dict(zip(range(len(row)) if columns is None else columns, row, strict=True))


def models(pandas: Any) -> list[tuple[Any, Any]]:
    return [
        (real, stand_in(real, made))
        for real, made in ((pandas.Series, Series), (pandas.DataFrame, DataFrame))
    ]
