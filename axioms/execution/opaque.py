"""Stand-ins for what a symbolic run does not know."""

import sys
from typing import Any, NoReturn

from axioms.logic.context import current, give_up, is_users

ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul")
_QUESTIONS = ("bool", "index", "int", "float", "len", "iter", "next", "contains", "reversed")
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")


class Forbidden:
    """Something that is not known to be pure. It may be passed around, but any use ends the run."""

    __slots__ = ("_reason",)
    _reason: str

    def __init__(self, reason: str) -> None:
        object.__setattr__(self, "_reason", reason)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        give_up(self._reason)

    def __repr__(self, *_: object) -> str:
        run = current.get()
        return run.mark(self._reason) if run else f"<{self._reason}>"

    __str__ = __format__ = __repr__
    __call__ = __setattr__ = __hash__ = _refuse

    def __getattr__(self, name: str) -> Any:
        if not current.get():  # A tool such as doctest is looking around.
            raise AttributeError(name)
        self._refuse()

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._refuse() if current.get() else type(self)


for _name in (
    *(*ARITHMETIC, *(f"r{name}" for name in ARITHMETIC), *_QUESTIONS, *_COMPARISONS),
    *("neg", "abs", "round", "getitem", "setitem", "delitem", "enter", "exit", "mro_entries"),
    *("instancecheck", "subclasscheck"),
):
    setattr(Forbidden, f"__{_name}__", Forbidden._refuse)


class Opaque(Forbidden):
    """A value that must not reach the result, such as the time, or what a call left behind.

    Arithmetic gives it again, so it may be computed with, stored and printed. It may be replaced,
    but not changed in place: something else may be the same object.
    """

    __slots__ = ()

    def _absorb(self, *_: object) -> "Opaque":
        return self


for _name in (*ARITHMETIC, *(f"r{name}" for name in ARITHMETIC), "neg", "abs", "round"):
    setattr(Opaque, f"__{_name}__", Opaque._absorb)


class Sink(Opaque):
    """A logger, a stream, the clock or a growing list. What goes in never comes out again."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        return self if is_users(sys._getframe(1).f_code) else super().__getattr__(name)

    def __getitem__(self, key: object) -> "Sink":
        return self

    def __call__(self, *arguments: Any, **options: Any) -> Opaque:  # type: ignore[override]
        printed(arguments, options)
        return self

    def __setitem__(self, key: object, value: object) -> None:
        printed(key, value)

    __setattr__ = __setitem__  # type: ignore[assignment]


def printed(*things: Any, **options: Any) -> None:
    """The model of `print`: the texts among these things have reached their purpose."""
    if not ((run := current.get()) and run.texts):
        return
    pending = [*things, *options.values()]
    for thing in pending:
        if type(thing) is str:
            for mark in [mark for mark in run.texts if mark in thing]:
                del run.texts[mark]
        elif type(thing) in (list, tuple, dict) and len(pending) < 10_000:
            pending += thing.items() if type(thing) is dict else thing
