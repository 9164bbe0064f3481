"""Two ways to run code that may never come back. Both need POSIX signals."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shapley.errors import ShapleyError


class Timeout(ShapleyError):
    """The code was stopped."""


class _Alarm(BaseException):
    """No `Exception`, so that the code's own `except Exception` lets it pass."""


def _ring(*_: object) -> None:
    raise _Alarm


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `Timeout` when the time is up. Only the main thread can be interrupted."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    start, handler = time.monotonic(), signal.signal(signal.SIGALRM, _ring)
    # It rings again every second, in case the code swallows the first alarm.
    outer, interval = signal.setitimer(signal.ITIMER_REAL, seconds, 1)
    try:
        yield
    except _Alarm:
        raise Timeout(f"no answer within {seconds:g} s") from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if outer:  # Such as a test runner's own limit.
            left = max(outer - (time.monotonic() - start), 1e-3)
            signal.setitimer(signal.ITIMER_REAL, left, interval)


def ends_within(seconds: float, code: Callable[[], object]) -> bool:
    """Whether the code returns or raises in a child process, with so much processor time.

    Unlike `time_limit`, this also stops one long call into C, such as a `list` of all subsets.
    """
    if not hasattr(os, "fork"):
        return False
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()  # If it misses a thread and deadlocks, its timer still ends it.
    if not child:
        try:
            for stream in (1, 2):  # Or what the parent has yet to flush could appear twice.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            signal.setitimer(signal.ITIMER_REAL, 10 * seconds)
            code()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] == 0
