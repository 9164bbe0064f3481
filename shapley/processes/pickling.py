"""Code and results as bytes, for another process.

The project's own constants, such as catalog entries, go by name and so keep their identity.
Users' code goes whole: the other process may be unable to import it, and importing it would miss
what has changed since.
"""

import functools
import io
import linecache
import marshal
import pickle
import site
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_PACKAGES = ("shapley", "axioms", "proofs")
_LIBRARIES = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
_LRU_CACHE = type(functools.cache(len))
_ATTRIBUTES = (*functools.WRAPPER_ASSIGNMENTS, "__defaults__", "__kwdefaults__", "__dict__")
_GENERATORS = {"random": "_inst", "numpy.random.mtrand": "_rand"}
"""After `from random import shuffle`, code holds one of these. A copy could not be seeded."""
_registry_lock = threading.Lock()


def dumps(thing: object, shared: Sequence[object] = ()) -> bytes:
    """Of the `shared` objects only the position is written: the reader has its own list."""
    _Pickler(file := io.BytesIO(), shared).dump(thing)
    return file.getvalue()


def dumps_with_code(thing: object) -> bytes:
    """Like `dumps`, for a process that has loaded none of the user's modules."""
    with _registry_lock:  # cloudpickle has one registry, which the user may be using too.
        registered = cloudpickle.list_registry_pickle_by_value()
        modules = [module for module in _users_modules() if module.__name__ not in registered]
        try:
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            return dumps(thing)
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def loads(data: bytes, shared: Sequence[object] = ()) -> Any:
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.shared = shared
    return unpickler.load()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, shared: Sequence[object]) -> None:
        # cloudpickle's is a ChainMap, whose look-ups would take most of the time.
        self.dispatch_table = dict(cloudpickle.Pickler.dispatch_table)
        self._positions = {id(each): k for k, each in enumerate(shared)}
        self._constants = _constants(len(sys.modules))
        super().__init__(file)

    def reducer_override(self, thing: Any) -> Any:
        if id(thing) in self._positions:
            return _shared, (self._positions[id(thing)],)
        if id(thing) in self._constants:
            return _constant, self._constants[id(thing)][1:]
        if type(thing) is _LRU_CACHE and not _is_ours(thing.__module__):
            return _cached, (thing.__wrapped__, thing.cache_parameters())  # And not by name.
        if type(thing) is CodeType:  # cloudpickle would drop the name of the file.
            return _code, (marshal.dumps(thing), linecache.getlines(thing.co_filename))
        if not issubclass(type(thing), (type, FunctionType)):
            return NotImplemented
        reduced = super().reducer_override(thing)
        if reduced is not NotImplemented and type(thing) is FunctionType:
            module = sys.modules.get(thing.__globals__.get("__name__", ""))
            if module and vars(module) is thing.__globals__ and _is_installed(module):
                state = {name: getattr(thing, name) for name in _ATTRIBUTES}, thing.__closure__
                return _inner_function, (thing.__code__, module.__name__), state, None, None, _fill
        return reduced


class _Unpickler(pickle.Unpickler):
    shared: Sequence[object]

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self.shared.__getitem__ if found is _shared else found


def _shared(position: int) -> Any:
    """Stands in a pickle for a look-up in the reader's list."""


def _code(marshalled: bytes, lines: list[str]) -> CodeType:
    """The source comes along, since proofs read it and a notebook's cell is in no file."""
    code: CodeType = marshal.loads(marshalled)
    if lines:
        linecache.cache.setdefault(code.co_filename, (0, None, lines, code.co_filename))
    return code


def _inner_function(code: CodeType, module: str) -> FunctionType:
    """A library's, such as a decorator's wrapper. It keeps the library's globals, not a copy."""
    cells = tuple(CellType() for _ in code.co_freevars)
    return FunctionType(code, vars(import_module(module)), closure=cells)


def _fill(function: FunctionType, state: tuple[dict[str, Any], Sequence[CellType] | None]) -> None:
    attributes, cells = state
    for name, value in attributes.items():
        setattr(function, name, value)
    for cell, given in zip(function.__closure__ or (), cells or (), strict=True):
        with suppress(ValueError):  # Not assigned yet.
            cell.cell_contents = given.cell_contents


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _constant(module: str, name: str, key: str | None) -> Any:
    found = getattr(import_module(module), name)
    return found if key is None else found[key]


@functools.lru_cache(1)
def _constants(modules_loaded: int) -> dict[int, tuple[object, str, str, str | None]]:
    """By `id`: the objects that our modules hold, directly or in a catalog, and where.

    The argument only makes the cache expire when a module is imported.
    """
    found: dict[int, tuple[object, str, str, str | None]] = {}
    for module, name in _GENERATORS.items():
        if generator := getattr(sys.modules.get(module), name, None):
            found[id(generator)] = generator, module, name, None
    for module in filter(_is_ours, list(sys.modules)):
        for name, value in list(vars(sys.modules[module]).items()):
            is_catalog = type(value) is dict and name.isupper() and not name.startswith("_")
            for key, entry in list(value.items()) if is_catalog else [(None, value)]:
                if _is_ours(type(entry).__module__):
                    found.setdefault(id(entry), (entry, module, name, key))
    return found


@functools.cache
def _is_ours(module: object) -> bool:
    return str(module).partition(".")[0] in _PACKAGES


def _is_installed(module: ModuleType) -> bool:
    """Whether it came with Python, with an installed package or with this project."""
    file = str(vars(module).get("__file__"))
    is_library = file.startswith(_LIBRARIES) or "site-packages" in file
    return module.__name__ != "__main__" and (is_library or _is_ours(module.__name__))


def _users_modules() -> Iterator[ModuleType]:
    for name, module in list(sys.modules.items()):
        if type(module) is ModuleType and module.__name__ == name:
            is_python = str(vars(module).get("__file__")).endswith(".py")
            if is_python and not _is_installed(module):
                yield module
