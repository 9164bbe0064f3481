"""Whether code is a function of its arguments and nothing else.

A symbolic run cannot see `type(worth)`, a random draw or a counter. So everything that the code
can reach is inspected first, and must be readable Python or come from a library known to be pure.
"""

import builtins
import dis
import gc
import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from functools import cached_property
from numbers import Number
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MethodDescriptorType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np

from axioms.logic.context import Unfollowable, place
from shapley import Dividends, Game, Payoffs

_PURE = (
    *("shapley", "axioms", "proofs", "numpy", "scipy.special"),
    *("sympy.functions", "sympy.core.numbers", "math", "fractions", "decimal", "numbers"),
    *("builtins", "itertools", "functools", "operator", "collections", "heapq", "bisect", "copy"),
    *("statistics", "dataclasses", "enum", "abc", "typing", "types", "contextlib", "reprlib"),
    *("logging", "warnings"),
)
_IMPURE = {
    "draws on randomness": ("random", "secrets", "uuid", "numpy.random", "scipy.stats"),
    "reads the clock": ("time", "datetime"),
}
_BUILTINS = {
    "inspects types": (type, hasattr, getattr, dir, vars),
    "depends on more than the game": (id, hash, open, input, eval, exec, globals, __import__),
}
_MOST_OBJECTS = 100_000

Link = tuple[Any, str]
"""An object, and the place in the code that names it, if any."""


class Reach:
    """Everything that some code can reach. Building it raises `Unfollowable` on a doubt."""

    def __init__(self, root: object) -> None:
        self.has_games = False
        self._names: set[str] = set()
        self._uses: dict[CodeType, list[tuple[str, str, str]]] = {}
        self._held: dict[int, tuple[Any, str, list[Any]]] = {}
        self._walk([(root, "")])
        # A module shows only the attributes that some code names, and more code names more.
        known = -1
        while known < len(self._held):
            known = len(self._held)
            modules = [(x, at) for x, at, _ in self._held.values() if isinstance(x, ModuleType)]
            for module, _ in modules:
                del self._held[id(module)]
            self._walk(modules)

    def require_unchanged(self) -> None:
        for thing, where, before in self._held.values():
            now = [part for part, _ in self._parts(thing)]
            if len(now) != len(before) or not all(map(_same, now, before)):
                raise Unfollowable(f"keeps state between calls{where}")

    @cached_property
    def has_numpy(self) -> bool:
        things = (thing for thing, _, _ in self._held.values())
        return any(thing is np or _within(_home(thing), ["numpy", "scipy"]) for thing in things)

    @contextmanager
    def fresh_caches(self) -> Iterator[None]:
        """What a cache answers from memory would go unseen, and what it keeps would be unknowns."""
        caches = [x for x, _, _ in self._held.values() if hasattr(type(x), "cache_info")]
        try:
            for cache in caches:
                cache.cache_clear()
            yield
        finally:
            for cache in caches:
                cache.cache_clear()

    def _walk(self, pending: list[Link]) -> None:
        while pending:
            thing, where = pending.pop()
            self.has_games |= isinstance(thing, Game)
            if id(thing) in self._held or isinstance(thing, _LEAVES):
                continue
            if doubt := _doubt(thing):
                raise Unfollowable(doubt + where)
            if isinstance(thing, FunctionType) and not where and not _is_pure(_home(thing)):
                where = f" ({place(thing.__code__.co_filename, thing.__code__.co_firstlineno)})"
            parts = list(self._parts(thing))
            self._held[id(thing)] = thing, where, [part for part, _ in parts]
            pending += [(part, named or where) for part, named in reversed(parts)]
            if len(self._held) > _MOST_OBJECTS:
                raise Unfollowable(f"reaches too much data to inspect{where}")

    def _parts(self, thing: Any) -> Iterator[Link]:
        found: Any = ()
        if isinstance(thing, FunctionType):
            yield from self._named_by(thing)
            found = [thing.__defaults__, thing.__kwdefaults__, *vars(thing).values()]
        elif isinstance(thing, ModuleType):
            names = sorted(self._names.intersection(dir(thing)))
            found = [getattr(thing, name) for name in names if not name.startswith("__")]
        elif isinstance(thing, type):
            found = () if _is_pure(thing.__module__) else [*thing.__bases__, *_attributes(thing)]
        elif isinstance(thing, BuiltinFunctionType):
            found = () if isinstance(thing.__self__, ModuleType | type) else [thing.__self__]
        elif hasattr(type(thing), "cache_info"):  # A pure function's cache is no state.
            found = [thing.__wrapped__]
        elif isinstance(thing, np.ndarray):
            found = thing.flat if thing.dtype == object else [thing.tobytes()]
        elif isinstance(thing, bytearray):
            found = [bytes(thing)]
        elif isinstance(thing, dict):
            found = [type(thing), getattr(thing, "default_factory", None), *thing, *thing.values()]
        elif _home(thing).partition(".")[0] not in ("logging", "typing", "sympy", "numpy"):
            getattr(thing, "__dict__", None)  # Makes the attributes show as one dict from now on.
            found = gc.get_referents(thing)
        yield from ((part, "") for part in found)

    def _named_by(self, function: FunctionType) -> Iterator[Link]:
        """What the function's code refers to. A pure library's own globals are not followed."""
        cells = {}
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # Not assigned yet.
                cells[name] = cell.cell_contents
        if _is_pure(_home(function)):
            yield from ((value, "") for value in cells.values())
            return
        if function.__code__ not in self._uses:
            self._uses[function.__code__] = list(self._scan(function.__code__))
        for kind, name, where in self._uses[function.__code__]:
            if kind == "IMPORT_NAME":
                yield from _imported(name, where)
            elif kind in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield function.__globals__.get(name, vars(builtins).get(name)), where
            elif name in cells:
                yield cells[name], where

    def _scan(self, code: CodeType) -> Iterator[tuple[str, str, str]]:
        self._names.update(code.co_names)
        for instruction in dis.get_instructions(code):
            kind, name = instruction.opname, instruction.argval
            line = instruction.positions and instruction.positions.lineno
            where = f" ({place(code.co_filename, line or code.co_firstlineno)})"
            if isinstance(name, CodeType):
                yield from self._scan(name)
            elif kind in ("STORE_GLOBAL", "DELETE_GLOBAL"):
                raise Unfollowable(f"keeps state between calls, in {name}{where}")
            elif kind in ("LOAD_ATTR", "LOAD_METHOD") and name in _INSIDES:
                raise Unfollowable(f"looks inside objects, at {name}{where}")
            elif "DEREF" in kind or kind in ("IMPORT_NAME", "LOAD_GLOBAL", "LOAD_NAME"):
                yield kind, name, where


_LEAVES = (str, bytes, Number, type(None), range, Game, Payoffs, Dividends)
_INSIDES = ("representation", "terms", "__dict__", "__globals__", "__builtins__", "cache_info")


def _same(a: object, b: object) -> bool:
    return a is b or (type(a) is bytes and a == b)


def _imported(name: str, where: str) -> Iterator[Link]:
    try:
        for module in {name, name.partition(".")[0]}:
            yield importlib.import_module(module), where
    except (ImportError, ValueError):
        raise Unfollowable(f"imports code that cannot be inspected{where}") from None


def _attributes(cls: type) -> list[Any]:
    generated = ("__hash__", "__setattr__", "__delattr__") if is_dataclass(cls) else ()
    unread = ("__repr__", "__annot", "__dataclass_", "_abc_", "__slotnames__", *generated)
    return [value for name, value in vars(cls).items() if not name.startswith(unread)]


def _home(thing: Any) -> str:
    """The module whose code runs when `thing` is used."""
    if isinstance(thing, FunctionType):
        return str(thing.__globals__.get("__name__"))  # `functools.wraps` overwrites __module__.
    if isinstance(thing, MethodDescriptorType | WrapperDescriptorType):
        return thing.__objclass__.__module__
    if isinstance(thing, BuiltinFunctionType) and not thing.__module__:
        return _home(thing.__self__)
    named = isinstance(thing, type | BuiltinFunctionType)
    return str((thing if named else type(thing)).__module__)


def _within(module: str, packages: Any) -> bool:
    return any(f"{module.lstrip('_')}.".startswith(f"{package}.") for package in packages)


def _is_pure(module: str) -> bool:
    return _within(module, _PURE)


def _doubt(thing: Any) -> str:
    home = _home(thing)
    name = getattr(thing, "__name__", None) or type(thing).__name__
    for what, functions in _BUILTINS.items():
        if any(thing is function for function in functions):
            return f"{what}, with {name}()"
    for what, packages in _IMPURE.items():
        if _within(name if isinstance(thing, ModuleType) else home, packages):
            return what
    if hasattr(type(thing), "__next__"):
        return "keeps state between calls, in an iterator"
    compiled = isinstance(thing, BuiltinFunctionType | MethodDescriptorType | WrapperDescriptorType)
    foreign = compiled or _within(home, sys.stdlib_module_names) or _within(home, ["scipy"])
    if (foreign and not _is_pure(home)) or thing is np.datetime64:
        return f"uses {home.partition('.')[0]}.{name}, which cannot be followed"
    return ""
