"""A function that runs in a child process, and the messages between the two."""

import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from contextvars import Context, ContextVar, copy_context
from functools import partial
from multiprocessing import connection, util
from typing import Any, Literal, NamedTuple, TypeVar

from shapley.budget import Budget
from shapley.errors import ShapleyError
from shapley.processes import pickling, starting
from shapley.progress import Progress, silent

T = TypeVar("T")

GRACE = 3.0
"""Seconds to add to a limit for work that keeps its own time, so that it can finish by itself."""


class Stopped(ShapleyError):
    """The child gave no answer: its time ran out, or it ended by itself."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class Message(NamedTuple):
    kind: Literal["report", "result", "error"]
    value: Any


_to_parent: ContextVar[Callable[[Message], None] | None] = ContextVar("to_parent", default=None)


def report(value: object = None) -> None:
    """In a child, tell the parent how the work is going. None is only a sign of life."""
    if send := _to_parent.get():
        send(Message("report", value))


class Worker:
    """Calls a function in a child process, which starts on first use and again after a stop.

    The `shared` objects are ones that the function holds. In arguments and results they keep their
    identity, and need not be picklable.

    >>> worker = Worker(pow)
    >>> worker.call(2, 10, seconds=60)
    1024
    >>> worker.close()
    """

    def __init__(self, function: Callable[..., Any], shared: Sequence[object] = ()) -> None:
        self._function, self._shared = function, list(shared)
        self._context = copy_context()
        self._end: util.Finalize[None] | None = None
        self.connection: starting.Connection = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Worker, (self._function, self._shared)

    @property
    def is_running(self) -> bool:
        return self._end is not None

    def submit(self, *arguments: object) -> None:
        """Begin a call, whose messages are then to be received."""
        if not self.is_running:
            main = _Server(self._function, self._shared, self._context)
            self.connection, end = starting.start(main)
            # The child also ends when this object is collected, and when Python exits.
            self._end = util.Finalize(self, end, exitpriority=0)
        with suppress(OSError):  # If the child has ended, `receive` says so.
            self.connection.send_bytes(pickling.dumps(arguments, self._shared))

    def receive(self) -> Message:
        """The next report or the result. Raises what the function raised, or `Stopped`."""
        try:
            data = self.connection.recv_bytes()
        except (EOFError, OSError):
            raise Stopped("the process ended") from None
        message = Message(*pickling.loads(data, self._shared))
        if message.kind == "error":
            raise message.value
        return message

    def call(self, *arguments: object, seconds: float, progress: Progress = silent) -> Any:
        """The result. Raises `Stopped` after so many seconds with neither a result nor a report."""
        try:
            self.submit(*arguments)
            while ready([self], Budget(seconds)):
                kind, value = self.receive()
                if kind == "result":
                    return value
                if value is not None:
                    progress(value)
            raise Stopped(f"no answer within {seconds:g} s", timed_out=True)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        end, self._end = self._end, None
        if end:
            end()


def ready(workers: Sequence[Worker], budget: Budget) -> list[Worker]:
    """Wait for a message from any of the workers. The list is empty if the time ran out."""
    while True:
        report()  # If this process is a child too, it is waiting and not stuck.
        found = connection.wait([w.connection for w in workers], min(budget.remaining, 1))
        if found or budget.expired:
            return [worker for worker in workers if worker.connection in found]


def call(
    function: Callable[[Progress], T],
    *,
    seconds: float,
    progress: Progress = silent,
    shared: Sequence[object] = (),
) -> T:
    """`function(progress)` in a child of its own, unless this is a child already.

    Raises `Stopped` after so many seconds without progress.
    """
    if _to_parent.get():
        return function(progress)
    with closing(Worker(partial(function, report), shared)) as worker:
        result: T = worker.call(seconds=seconds, progress=progress)
        return result


class _Server:
    """The child's side."""

    def __init__(
        self, function: Callable[..., Any], shared: list[object], context: Context | None = None
    ) -> None:
        self._function, self._shared = function, shared
        self._context = Context() if context is None else context

    def __reduce__(self) -> tuple[Any, ...]:
        return _Server, (self._function, self._shared)  # A context cannot be pickled.

    def __call__(self, parent: starting.Connection) -> None:
        with suppress(EOFError, OSError, SystemExit):
            self._context.copy().run(self._serve, parent)

    def _serve(self, parent: starting.Connection) -> None:
        def send(message: Message) -> None:
            try:
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()  # The process may be killed at any moment.
            except OSError as error:  # Code that could not print is not to blame for its result.
                message = Message(
                    "error", ShapleyError(f"cannot write the output: {error.strerror}")
                )
            parent.send_bytes(pickling.dumps(tuple(message), self._shared))

        _to_parent.set(send)
        while True:
            request = parent.recv_bytes()
            try:
                send(Message("result", self._function(*pickling.loads(request, self._shared))))
            except (ShapleyError, KeyboardInterrupt, MemoryError) as error:
                send(Message("error", error))
            except Exception:
                failure = RuntimeError(f"the child process failed:\n{traceback.format_exc()}")
                send(Message("error", failure))
