"""The run of ordinary Python on unknown numbers that is in progress, if there is one."""

import sys
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING, NoReturn, Protocol

if TYPE_CHECKING:
    from axioms.logic.claims import Statement


class Unfollowable(BaseException):
    """The code did something to an unknown number that cannot be followed exactly.

    It is no `Exception`, so that a rule's own `except Exception` lets it pass.
    """


class Run(Protocol):
    eager: bool
    """Whether comparisons are decided at once, as a rule expects, or give claims."""
    obstacle: Unfollowable | None

    def decide(self, claim: "Statement") -> bool: ...


current: ContextVar[Run | None] = ContextVar("current", default=None)


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def give_up(what: str) -> NoReturn:
    """End the run. It stays spoiled even if the code catches the exception and carries on."""
    frame = sys._getframe(1)
    libraries = {"shapley", "axioms", "numpy", "sympy", "scipy", *sys.stdlib_module_names}
    while package_of(frame) in libraries and frame.f_back:
        frame = frame.f_back
    obstacle = Unfollowable(f"{what} ({place(frame.f_code.co_filename, frame.f_lineno)})")
    if (run := current.get()) and not run.obstacle:
        run.obstacle = obstacle
    raise obstacle


def place(file: str, line: int | None) -> str:
    return f"{Path(file).name}, line {line}"
