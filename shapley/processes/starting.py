"""Three ways to start a worker, from the best to the last resort.

- `fork` copies this process. It is quick and needs no pickling, but the copy has only one thread:
  code that hands work to a thread pool or to OpenMP would wait there for ever.
- `spawn` starts a new interpreter, and sends it the code. Unlike that of `multiprocessing`, it
  does not run the main script again.
- `thread` stays in this process, for code that cannot be pickled either. It cannot stop a call
  into compiled code, nor survive a crash.

Each gives a connection and a function that ends the worker, or raises `CannotStart`.
"""

import ctypes
import gc
import multiprocessing
import os
import subprocess
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing import connection
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from shapley.errors import InputError, ShapleyError, quoted
from shapley.processes import pickling

Connection: TypeAlias = Any  # Windows has a class of its own.
Main: TypeAlias = Callable[[Connection], None]

_SETTING = "SHAPLEY_START_METHOD"
_SECONDS_TO_LOAD = 120
_BYSTANDERS = {"execnet", "ipykernel", "IPython", "pytest_timeout", "rich", "tqdm", "ZMQbg"}
"""Whose threads a rule never waits for: those of test runners, notebooks and progress bars."""
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from shapley.processes.starting import _spawned; _spawned(int(sys.argv[1]))"
)


class CannotStart(ShapleyError):
    """This method does not suit this code, or this process."""


class Child(NamedTuple):
    connection: Connection
    end: Callable[[], None]


def start(main: Main) -> Child:
    """Run `main` by the first method that suits, or by the one that the environment names."""
    methods = {"fork": _fork, "spawn": _spawn, "thread": _thread}
    if not (chosen := os.environ.get(_SETTING)):
        for method in (_safe_fork, _spawn):
            with suppress(CannotStart):
                return _start(method, main)
    elif chosen not in methods:
        raise InputError(f"{_SETTING} is {quoted(chosen)}: choose from {', '.join(methods)}")
    return _start(methods[chosen or "thread"], main)


def _start(method: Callable[[Main, ExitStack], Connection], main: Main) -> Child:
    with ExitStack() as cleanup:
        return Child(method(main, cleanup), cleanup.pop_all().close)


def _safe_fork(main: Main, cleanup: ExitStack) -> Connection:
    # Only Linux lists its threads, and the system libraries of macOS do not survive a fork.
    if not Path("/proc/self/task").is_dir() or _has_python_threads():
        raise CannotStart
    ours = _fork(main, cleanup)
    # Asked afterwards, since libraries that can cope, such as OpenBLAS, end their threads at a
    # fork. Those may be listed for a moment longer.
    for pause in (0, 0.001, 0.004, 0.02):
        time.sleep(pause)
        with suppress(OSError):
            if not _has_native_threads():
                return ours
    raise CannotStart


def _has_python_threads() -> bool:
    if threading.current_thread() is not threading.main_thread():
        return True
    for thread, top in sys._current_frames().items():
        modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(top))
        packages = {module.partition(".")[0] for module in modules}
        if thread != threading.get_ident() and packages.isdisjoint(_BYSTANDERS):
            return True
    return False


def _has_native_threads() -> bool:
    names = [(task / "comm").read_text() for task in Path("/proc/self/task").iterdir()]
    others = [name for name in names if name.partition("/")[0] not in _BYSTANDERS]
    return len(others) > len(sys._current_frames())


def _fork(main: Main, cleanup: ExitStack) -> Connection:
    if sys.platform == "win32" or not hasattr(os, "fork"):
        raise CannotStart("this system cannot fork")
    if multiprocessing.current_process().daemon:
        raise CannotStart("a daemonic process cannot fork")
    ours, theirs = map(cleanup.enter_context, multiprocessing.Pipe())

    def forked() -> None:
        gc.freeze()  # Looking for garbage among the parent's objects would copy them all.
        ours.close()
        main(theirs)

    process = multiprocessing.get_context("fork").Process(target=forked)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        process.start()
    theirs.close()
    cleanup.callback(process.join)
    cleanup.callback(process.kill)
    assert process.pid
    os.setpgid(process.pid, process.pid)
    _guard(process.pid, cleanup)
    return ours


def _spawn(main: Main, cleanup: ExitStack) -> Connection:
    try:
        code = pickling.dumps_with_code(main)
    except Exception as error:
        raise CannotStart(f"the code cannot be sent to another process: {error}") from error
    ours, theirs = map(cleanup.enter_context, multiprocessing.Pipe())
    handle = theirs.fileno()
    options: dict[str, Any] = {"pass_fds": [handle], "process_group": 0}
    if sys.platform == "win32":
        os.set_handle_inheritable(handle, True)
        options = {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP,
        }
    try:
        process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, str(handle), *map(str, sys.path)],
            stdin=subprocess.DEVNULL,
            stdout=2 if sys.stdout is sys.stderr else None,
            env={"PYTHONIOENCODING": "utf-8:backslashreplace", **os.environ},
            **options,
        )
        theirs.close()
        cleanup.callback(process.wait)
        cleanup.callback(process.kill)
        _guard(process.pid, cleanup)
        ours.send_bytes(code)
        problem = ours.recv() if ours.poll(_SECONDS_TO_LOAD) else "it takes too long"
    except (OSError, EOFError) as error:
        problem = repr(error)
    if problem:
        raise CannotStart(f"the code cannot be loaded in another process: {problem}")
    return ours


def _spawned(handle: int) -> None:
    parent = getattr(connection, "PipeConnection", connection.Connection)(handle)
    with suppress(OSError, EOFError):  # The parent has gone.
        try:
            main = pickling.loads(parent.recv_bytes())
        except Exception as error:
            parent.send(repr(error))
        else:
            parent.send(None)
            main(parent)


def _guard(pid: int, cleanup: ExitStack) -> None:
    """Have a small process kill the child once a pipe closes, as it does however this one ends.

    The child cannot watch for that itself while it is stuck in compiled code. Except on Windows,
    it leads a process group, so whatever it has started is killed with it.
    """
    command = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{pid}"]
    if sys.platform == "win32" or not Path(command[0]).exists():
        script = f"import os; os.read(0, 1); getattr(os, 'killpg', os.kill)({pid}, 9)"
        command = [sys.executable, "-I", "-S", "-c", script]
    quiet = subprocess.DEVNULL
    guard = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )
    # A line as well, since children that were forked later keep the pipe open.
    cleanup.callback(guard.communicate, b"\n")


def _thread(main: Main, cleanup: ExitStack) -> Connection:
    ours, theirs = multiprocessing.Pipe()

    def run() -> None:
        with suppress(KeyboardInterrupt), theirs:
            main(theirs)

    def interrupt() -> None:
        """Python code stops at once. Compiled code is left behind, and stops when it returns."""
        for _ in range(10):
            thread.join(0.02)
            if thread.ident and thread.is_alive():
                raised = ctypes.py_object(KeyboardInterrupt)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), raised)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    cleanup.callback(interrupt)
    return cleanup.enter_context(ours)
