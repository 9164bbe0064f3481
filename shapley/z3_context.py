"""One z3 context for each thread. Two threads in the same context crash the process."""

import threading
from typing import Any

_thread = threading.local()


def z3_context() -> Any:
    """Give this as `ctx` to whatever z3 makes from scratch, such as a solver or a constant."""
    import z3

    if not hasattr(_thread, "context"):
        _thread.context = z3.Context()
    return _thread.context
