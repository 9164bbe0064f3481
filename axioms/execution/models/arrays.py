"""The model of numpy. The arithmetic runs on arrays of objects, and numpy itself says the type.

Each function is first applied to specimens, which are real arrays of the same shapes and types.
Its result on the terms then gets the type of that answer.
"""

import operator
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from math import isfinite, sqrt
from typing import Any

import numpy as np

from axioms.execution.models.python import is_close, measurable
from axioms.execution.models.types import StandIn, about_type, real_type, stand_in
from axioms.execution.opaque import ARITHMETIC, Forbidden, Opaque
from axioms.logic.claims import Statement
from axioms.logic.context import current, give_up
from axioms.logic.terms import Term, total, unknown
from axioms.logic.traits import FLOAT

_ALGEBRA = """
    abs absolute add all any append argmax argmin argsort around average bincount block clip
    column_stack concatenate copy count_nonzero cumsum diag diff divide dot einsum equal
    flatnonzero full full_like greater greater_equal hstack inner kron less less_equal matmul max
    maximum mean min minimum multiply ndim negative nonzero not_equal ones_like outer power prod
    repeat shape size sort square stack subtract sum take tensordot tile trace tril triu
    true_divide vstack where zeros_like
"""
"""These do the same to an array of terms as to one of numbers."""
_ON_NUMBERS = """
    arange argwhere binary_repr bitwise_and bitwise_count bitwise_or bitwise_xor ceil
    cumprod delete eye finfo floor floor_divide identity indices insert invert isin left_shift
    linspace logical_and logical_not logical_or mod ones packbits right_shift round setdiff1d sign
    unique unpackbits zeros
"""
_METHODS = """
    all any argmax argmin argsort clip copy cumsum dot flatten max mean min nonzero prod repeat
    sum take trace
"""
_VIEWS = ("reshape", "ravel", "transpose", "squeeze", "swapaxes")
_UNSET = Opaque("reads an entry of numpy.empty that was never set")


class Array:
    """An array in a replica. Floats are held as objects, so that a term can take their place."""

    __array_ufunc__ = None
    stands_for = np.ndarray

    def __init__(self, cells: Any, dtype: Any) -> None:
        self.cells, self.dtype = cells, np.dtype(dtype)

    @staticmethod
    def of(found: Any, dtype: Any = None) -> Any:
        """What numpy returned, with its arrays as models and its entries of this type."""
        if type(found) in (tuple, list) and dtype is None:
            return type(found)(map(Array.of, found))
        if type(found) is not np.ndarray:
            return found if dtype is None else _entry(found, np.dtype(dtype))
        dtype = found.dtype if dtype is None else np.dtype(dtype)
        if dtype.kind == "O" or (found.dtype == dtype and dtype.kind != "f"):
            return Array(found.astype(dtype, copy=False), dtype)
        cells = np.empty(found.shape, dtype=object if dtype.kind == "f" else dtype)
        cells.flat[:] = [_entry(x, dtype) for x in found.flat]
        return Array(cells, dtype)

    def specimen(self) -> Any:
        if self.dtype.kind == "O":
            return np.frompyfunc(_specimen, 1, 1)(self.cells.ravel()).reshape(self.shape)
        return np.ones(self.shape, self.dtype) if _is_unknown(self) else _real(self)

    shape = property(lambda self: self.cells.shape)
    ndim = property(lambda self: self.cells.ndim)
    size = property(lambda self: self.cells.size)
    T = property(lambda self: Array(self.cells.T, self.dtype))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        found = self.cells[index if type(index) is int else _each(_real, index)]
        return Array(found, self.dtype) if type(found) is np.ndarray else found

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) in (Array, list, tuple) and self.dtype.kind != "O":
            value = array(value, self.dtype)
        entry = value.cells if type(value) is Array else _entry(value, self.dtype)
        self.cells[_each(_real, index)] = entry

    def __bool__(self) -> bool:
        return bool(self.cells)

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __repr__(self, *_: object) -> str:
        return repr(self.tolist() if _is_unknown(self) else _real(self))

    __format__ = __repr__

    def __array__(self, *_: object, **__: object) -> Any:
        return _real(self)

    def __getattr__(self, name: str) -> Any:
        if name in _METHODS.split():
            return partial(apply, lambda a, *more, **k: getattr(a, name)(*more, **k), self)
        if name in _VIEWS:
            return lambda *more: Array(getattr(self.cells, name)(*more), self.dtype)
        if hasattr(np.ndarray, name) and not name.startswith("__"):
            give_up(f"uses an array's {name}, which cannot be followed")
        raise AttributeError(f"'numpy.ndarray' object has no attribute {name!r}")

    def astype(self, dtype: Any) -> Any:
        return array(self, dtype)

    def fill(self, value: Any) -> None:
        self[...] = value

    def tolist(self) -> Any:
        return self.cells.tolist() if _is_unknown(self) else _real(self).tolist()

    def item(self, *index: Any) -> Any:
        return (self.cells if _is_unknown(self) else _real(self)).item(*index)


def _in_place(name: str) -> Callable[[Array, Any], Array]:
    def method(self: Array, other: Any) -> Array:
        with np.errstate(all="ignore"):  # Numpy refuses to put a fraction into an array of floats.
            getattr(operator, f"__i{name}__")(self.specimen().copy(), _each(_specimen, other))
        self[...] = apply(getattr(operator, f"__{name}__"), self, other)
        return self

    return method


def _operator(name: str, *, reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        if any(hasattr(type(x), "labels") for x in operands):
            return NotImplemented
        return apply(getattr(operator, f"__{name}__"), *operands[:: -1 if reflected else 1])

    return method


for _name in (*ARITHMETIC, "and", "or", "xor", "lshift", "rshift"):
    setattr(Array, f"__{_name}__", _operator(_name))
    setattr(Array, f"__r{_name}__", _operator(_name, reflected=True))
    setattr(Array, f"__i{_name}__", _in_place(_name))
for _name in ("eq", "ne", "lt", "le", "gt", "ge", "neg", "pos", "abs", "invert"):
    setattr(Array, f"__{_name}__", _operator(_name))


def _each(convert: Callable[[Any], Any], thing: Any) -> Any:
    if type(thing) in (list, tuple):
        return type(thing)(_each(convert, part) for part in thing)
    if type(thing) is dict:
        return {key: _each(convert, part) for key, part in thing.items()}
    if hasattr(type(thing), "labels"):
        thing = thing.values
    return bool(thing) if issubclass(type(thing), Statement) else convert(thing)


def _is_unknown(thing: Any) -> bool:
    kind = type(thing)
    if kind is Array:
        return bool(thing.cells.dtype == object and any(map(_is_unknown, thing.cells.flat)))
    if kind in (list, tuple, dict):
        return any(map(_is_unknown, thing.values() if kind is dict else thing))
    return (
        _is_unknown(thing.values) if hasattr(kind, "labels") else issubclass(kind, Term | Forbidden)
    )


def _real(thing: Any) -> Any:
    if type(thing) is Array:
        return thing.cells.astype(thing.dtype, copy=False)
    return real_type(thing) if type(thing) is StandIn else thing


def _specimen(thing: Any) -> Any:
    if type(thing) is Array:
        return thing.specimen()
    return about_type(type, thing)(1) if _is_unknown(thing) else _real(thing)


def _objects(thing: Any) -> Any:
    if type(thing) is Term:
        return np.array(thing, dtype=object)
    return thing.cells if type(thing) is Array else _real(thing)


def _entry(value: Any, dtype: Any) -> Any:
    """A value as an array of this type holds it."""
    if dtype.kind == "O" or value is _UNSET:
        return value
    if type(value) is not Term:
        return dtype.type(value)
    if dtype.kind not in "fb":
        give_up("puts a worth into an array of whole numbers")
    return value.converted(FLOAT) if dtype.kind == "f" else bool(value)


def apply(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """A function that leaves its arguments alone, and does not depend on their type."""
    if "out" in options or (isinstance(function, np.ufunc) and len(arguments) > function.nin):
        give_up("has numpy write into an argument")
    if not _is_unknown((arguments, options)):
        return Array.of(function(*_each(_real, arguments), **_each(_real, options)))
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        like = function(*_each(_specimen, arguments), **_each(_specimen, options))
    if any(type(x) is StandIn or isinstance(x, type | np.dtype) for x in arguments):
        give_up("gives numpy a type by position: write dtype=")
    options = _each(_objects, options) | ({"dtype": object} if "dtype" in options else {})
    given = [_objects(x) if type(x) is Term else _each(_cells, x) for x in arguments]
    found = function(*given, **options)
    if not isinstance(like, np.ndarray | np.generic):
        return Array.of(found)
    return Array.of(found, like.dtype)


def _cells(thing: Any) -> Any:
    return thing if type(thing) is Term else _objects(thing)


def on_numbers(function: Callable[..., Any]) -> Callable[..., Any]:
    def model(*arguments: Any, **options: Any) -> Any:
        if _is_unknown((arguments, options)):
            give_up(f"gives a worth to {function.__name__}(), which cannot be followed")
        return apply(function, *arguments, **options)

    return model


def array(data: Any, dtype: Any = None, **options: Any) -> Any:
    if options.keys() - {"ndmin"} or not _is_unknown(data):
        return on_numbers(np.array)(data, dtype=dtype, **options)
    like = np.array(_each(_specimen, data), dtype=real_type(dtype), **options)
    return Array.of(np.array(_each(_cells, data), dtype=object, **options), like.dtype)


def _as_array(data: Any, dtype: Any = None) -> Any:
    data = data.values if hasattr(type(data), "labels") else data
    is_same = type(data) is Array and (dtype is None or np.dtype(real_type(dtype)) == data.dtype)
    return data if is_same else array(data, dtype)


def _empty(shape: Any, dtype: Any = float) -> Array:
    dtype = np.dtype(real_type(dtype))
    if dtype.kind not in "fO":
        give_up("makes an array of whole numbers with numpy.empty")
    cells = np.empty(shape, dtype=object)
    cells.fill(_UNSET if dtype.kind == "f" else None)
    return Array(cells, dtype)


def _elementwise(original: Any, model: Callable[..., Any], dtype: type) -> Callable[..., Any]:
    def function(*arguments: Any, **options: Any) -> Any:
        if not _is_unknown(arguments):
            return apply(original, *arguments, **options)
        each = np.frompyfunc(partial(model, **options), len(arguments), 1)
        found = each(*_each(_objects, arguments))
        return found if isinstance(found, Statement) else Array.of(found, dtype)

    return function


def _is_close(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    return is_close(a, b, lambda _, size: atol + rtol * size)


_isclose = _elementwise(np.isclose, _is_close, bool)


def _allclose(a: Any, b: Any, **options: Any) -> Any:
    close = _isclose(a, b, **options)
    return bool(close.all()) if type(close) is Array else close


def assert_close(a: Any, b: Any, rtol: float = 1e-7, atol: float = 0, **_: Any) -> None:
    if not _allclose(a, b, rtol=rtol, atol=atol):
        raise AssertionError("Not equal to tolerance")


class _Joiner:
    """The model of `np.r_`, for numbers and arrays."""

    def __getitem__(self, parts: Any) -> Any:
        listed = parts if type(parts) is tuple else (parts,)
        if any(type(part) in (slice, str) for part in listed):
            give_up("gives numpy.r_ a slice or an option, which cannot be followed")
        return apply(np.concatenate, [array(part, ndmin=1) for part in listed])


def _are_equal(a: Any, b: Any) -> bool:
    a, b = _as_array(a), _as_array(b)
    return a.shape == b.shape and bool((a == b).all())


def solving(function: Callable[..., Any]) -> Callable[..., Any]:
    """`solve` or `lstsq`. With a matrix of numbers, the answer is linear in the right side."""

    def solve(matrix: Any, right: Any, *more: Any, **options: Any) -> Any:
        if _is_unknown(matrix) or not _is_unknown(right):
            return on_numbers(function)(matrix, right, *more, **options)
        like = function(*_each(_specimen, (matrix, right)), *more, **options)
        inverse = function(_each(_real, matrix), np.eye(len(right)), *more, **options)
        is_tuple = isinstance(inverse, tuple)
        weights = np.frompyfunc(Fraction, 1, 1)(inverse[0] if is_tuple else inverse)
        found = weights @ array(right).cells
        solution = Array.of(np.frompyfunc(_tidied, 1, 1)(found), float)
        residuals = Opaque("uses the residuals of a regression on the worths")
        return (solution, residuals, *Array.of(like[2:])) if is_tuple else solution

    return solve


def _tidied(number: Any) -> Any:
    if type(number) is not Term:
        return number
    pairs = number.coefficients().items()
    scale = max((abs(c) for _, c in pairs), default=Fraction(0))
    return total(_simple(c, scale) * unknown(atom) for atom, c in pairs).marked(number.traits)


def _simple(computed: Fraction, scale: Fraction) -> Fraction:
    """Elimination loses more digits than a constant does. The verdict lists what was read so."""
    near, run = computed.limit_denominator(10**5), current.get()
    if abs(near - computed) > scale / 10**12:
        return computed
    if run:
        run.floats[float(computed)] = near
    return near


def _inverting(function: Callable[..., Any]) -> Callable[..., Any]:
    def invert(*arguments: Any, **options: Any) -> Any:
        inverse = _real(on_numbers(function)(*arguments, **options))
        scale = Fraction(np.abs(inverse).max())
        return Array.of(np.vectorize(lambda x: float(_simple(Fraction(x), scale)))(inverse))

    return invert


def _norm(vector: Any, *more: Any, **options: Any) -> Any:
    if more or options or not _is_unknown(vector):
        return on_numbers(np.linalg.norm)(vector, *more, **options)
    return measurable(sqrt)((array(vector) ** 2).sum())


def _float_type(kind: type) -> StandIn:
    return stand_in(
        kind, lambda x=0: array(x, kind) if type(x) is Array else _entry(x, np.dtype(kind))
    )


def _named(names: str) -> list[Any]:
    return [getattr(np, name) for name in names.split() if hasattr(np, name)]


MODELS: list[tuple[Any, Any]] = [
    *((function, partial(apply, function)) for function in _named(_ALGEBRA)),
    *((function, on_numbers(function)) for function in _named(_ON_NUMBERS)),
    *((kind, _float_type(kind)) for kind in (np.float64, np.float32)),
    *((kind, stand_in(kind)) for kind in _named("ndarray number floating integer generic")),
    *(
        (kind, kind)
        for kind in _named("int8 int16 int32 int64 uint8 uint32 uint64 bool_ errstate ndindex")
    ),
    (np.array, array),
    (np.asarray, _as_array),
    (
        np.fromiter,
        lambda items, dtype, count=-1: array(list(items)[: count if count >= 0 else None], dtype),
    ),
    (np.empty, _empty),
    (np.empty_like, lambda like, dtype=None: _empty(like.shape, dtype or like.dtype)),
    *(
        (getattr(np, name), lambda a, *more, name=name: getattr(_as_array(a), name)(*more))
        for name in _VIEWS
    ),
    (np.isscalar, partial(about_type, np.isscalar)),
    (np.isclose, _isclose),
    (np.allclose, _allclose),
    (np.r_, _Joiner()),
    (np.array_equal, _are_equal),
    (np.isfinite, _elementwise(np.isfinite, lambda x: type(x) is Term or isfinite(x), bool)),
    (np.isnan, _elementwise(np.isnan, lambda x: type(x) is not Term and x != x, bool)),
    *((f, _elementwise(f, measurable(f), float)) for f in _named("sqrt exp log log1p tanh")),
    (np.linalg.norm, _norm),
    *((f, solving(f)) for f in (np.linalg.solve, np.linalg.lstsq)),
    *((f, _inverting(f)) for f in (np.linalg.inv, np.linalg.pinv)),
    *((f, on_numbers(f)) for f in (np.linalg.det, np.linalg.matrix_rank)),
]
