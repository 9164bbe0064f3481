"""Running jobs in child processes, so that a rule that hangs or crashes can be stopped.

A child also keeps whatever a symbolic run does to the rule's caches out of the caller's process.
"""

import os
import pickle
import select
import signal
import struct
import sys
import time
import traceback
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from axioms.verification.deciding import Interim, Job, work
from axioms.verification.verdict import Verdict
from shapley.errors import ShapleyError
from shapley.progress import Progress, silent

_LENGTH = struct.Struct("Q")


def run(jobs: Sequence[Job], processes: int = 1, progress: Progress = silent) -> list[Verdict]:
    """All verdicts of all jobs, in order, with that many children at a time."""
    if not hasattr(os, "fork"):
        return [event for job in jobs for event in work(job) if isinstance(event, Verdict)]
    workers = [_Worker(job) for job in jobs]
    total = sum(len(job.axioms) for job in jobs)
    try:
        while active := [worker for worker in workers if worker.remaining][:processes]:
            for worker in active:
                worker.start()
            wait = min(worker.deadline for worker in active) - time.monotonic()
            ready, _, _ = select.select([worker.pipe for worker in active], [], [], max(wait, 0))
            for worker in active:
                if worker.pipe in ready:
                    worker.receive()
                elif time.monotonic() >= worker.deadline:
                    worker.abandon(f"the time limit of {worker.job.timeout:g} s ran out")
            if ready:
                done, (known, doing) = sum(len(w.verdicts) for w in workers), active[0].interim
                progress(f"{done}/{total} {known.rule}, {known.axiom}: {doing}")
    finally:
        for worker in workers:
            worker.stop()
    return [verdict for worker in workers for verdict in worker.verdicts]


class _Worker:
    """One job. If its child has to be stopped, a new one takes up the next axiom."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.verdicts: list[Verdict] = []
        self.pid = self.pipe = 0

    @property
    def remaining(self) -> int:
        return len(self.job.axioms) - len(self.verdicts)

    def _next_axiom(self) -> None:
        self.deadline = time.monotonic() + self.job.timeout
        self.interim = Interim(self.job.open_verdict(self.job.axioms[-self.remaining]), "starting")

    def start(self) -> None:
        if self.pid:
            return
        self._next_axiom()
        self.buffer = bytearray()
        self.pipe, writing = os.pipe()
        _flush()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self.pid = os.fork()  # The child needs no other thread, and the deadline bounds it.
        if not self.pid:
            _serve(replace(self.job, axioms=self.job.axioms[-self.remaining :]), writing)
        os.close(writing)

    def stop(self) -> None:
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
            os.close(self.pipe)
            self.pid = 0

    def abandon(self, why: str) -> None:
        self.stop()
        known, doing = self.interim
        reason = f"{known.reason}, and " * bool(known.reason) + f"{why} while {doing}"
        self.verdicts.append(replace(known, status="unknown", players=None, reason=reason))

    def receive(self) -> None:
        if not (data := os.read(self.pipe, 1 << 20)):
            return self.abandon("the process ended")
        self.buffer += data
        while len(self.buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self.buffer)[0]
            if len(self.buffer) < end:
                return None
            event = pickle.loads(self.buffer[_LENGTH.size : end])
            del self.buffer[:end]
            if isinstance(event, BaseException):
                raise event
            if isinstance(event, Interim):
                self.interim = event
            else:
                self.verdicts.append(event)
                if not self.remaining:
                    return self.stop()
                self._next_axiom()
        return None


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()


def _serve(job: Job, pipe: int) -> NoReturn:
    try:
        # If the parent is killed outright, the alarm still ends this process.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        with os.fdopen(pipe, "wb") as out:

            def send(event: object) -> None:
                signal.alarm(int(job.timeout) + 5)
                data = pickle.dumps(event)
                _flush()
                out.write(_LENGTH.pack(len(data)) + data)
                out.flush()

            try:
                for event in work(job):
                    send(event)
            except ShapleyError as error:
                send(error)
            except Exception:
                send(RuntimeError(f"the check itself failed:\n{traceback.format_exc()}"))
    finally:
        os._exit(0)
