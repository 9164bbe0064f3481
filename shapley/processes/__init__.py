"""Running code that may hang or crash, in a child process that can be stopped."""

from shapley.processes.worker import GRACE, Message, Stopped, Worker, call, ready, report

__all__ = ["GRACE", "Message", "Stopped", "Worker", "call", "ready", "report"]
