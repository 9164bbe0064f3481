"""A user's code, run on unknown numbers in such a way that the runs stand for the real thing."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any

from axioms.execution.contents import Contents
from axioms.execution.flow import is_same_flow, recording
from axioms.execution.origins import is_built_in
from axioms.logic.context import RoundingDecides, Unfollowable, current, is_users
from axioms.logic.paths import Mode, Run, Search, explore
from axioms.logic.terms import Term
from axioms.logic.valuation import Valuation
from shapley import Dividends

if TYPE_CHECKING:
    from axioms.execution.replica import Replica
    from axioms.execution.state import Filling

Call = Callable[[Any], Any]
"""Given the code or its replica, it calls that on some arguments."""

_MOST_PRESUMED = 200


class Program:
    """A function, or an object that holds some. Our own code runs as it is."""

    def __init__(self, code: Any) -> None:
        self.code = code
        self._history: list[tuple[Call, Run]] = []
        self._repeated, self._version = 0, 0
        self._lock = RLock()
        self.objection: Unfollowable | None = None
        """Why no exploration stands for the real code, once that has been seen."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, (self.code,)

    def forget(self) -> None:
        """Take a new replica when one is next needed: the user's globals may have changed."""
        vars(self).pop("replica", None)
        self._history, self._repeated, self._version = [], 0, 0
        self.objection = None

    @cached_property
    def replica(self) -> "Replica | None":
        """None if there is no code of the user's in it. Raises `Unfollowable`."""
        if is_built_in(self.code):
            return None
        from axioms.execution.replica import Replica

        replica = Replica(self.code)
        return replica if replica.codes or replica.has_models else None

    @property
    def is_users(self) -> bool:
        try:
            return self.replica is not None
        except Unfollowable:
            return True

    def suited(self, mode: Mode) -> Mode:
        """The mode without the shortcuts that this code could notice."""
        if replica := self.replica:
            if replica.tests_identity:
                mode = mode._replace(eager=True, merges="none", sees_identity=replica.tests_numbers)
            if replica.catches:
                mode = mode._replace(raises=True)
        return mode

    def explore(
        self,
        call: Call,
        mode: Mode,
        witness: Valuation | None = None,
        search: Search | None = None,
        *,
        traced: bool = False,
        inspect: Callable[[Run], object] = lambda run: None,
    ) -> list[Run]:
        """Runs that cover all values of the unknowns. Each is given to `inspect` as it ends."""
        if self.objection:
            raise self.objection
        mode, runs = self.suited(mode), list[Run]()

        def follow(run: Run) -> None:
            runs.append(run)
            inspect(self.follow(call, run, traced=traced))

        try:
            explore(follow, mode, witness, search)
        except Unfollowable:
            if not any(run.mixes_types for run in runs):
                raise
            mode, runs = mode._replace(merges="alike"), []  # Branching keeps each type known.
            explore(follow, mode, witness, search)
        self.settle()
        if outer := current.get():
            outer.skips = True
            for run in runs:
                outer.floats |= run.floats
                outer.rounds |= run.rounds
        return runs

    def follow(self, call: Call, run: Run, *, traced: bool = False) -> Run:
        """One run, from the state that the code was given in. It counts after `settle`."""
        if not (replica := self.replica):
            run.codes = outer.codes if (outer := current.get()) else ()
            run.follow(lambda: call(self.code))
        else:
            run.flow = [] if traced else None
            self._follow(call, run, None)
            if replica.state.is_possible and not run.mode.measures:
                self._history.append((call, run))
        if not run.error:
            self._doubt(call, run)
        return run

    def _doubt(self, call: Call, run: Run) -> None:
        """Where rounding was presumed harmless, any other answers must change nothing, or raise."""
        pending: list[tuple[int, ...]] = [(k,) for k in range(len(run.presumed))]
        for doubted in pending:
            if len(pending) > _MOST_PRESUMED:
                raise RoundingDecides("lets rounding decide a branch")
            other = Run(run.mode, run.witness, list(run.decisions.items()))
            other.doubted = doubted
            if self.replica:
                self._follow(call, other, {})
            else:
                other.follow(lambda: call(self.code))
            where = "".join(other.presumed[doubted[0] :][:1])
            if other.error:
                run.tripwires.add(where)
            elif _outcome(other) != _outcome(run):
                raise RoundingDecides(f"lets rounding decide a branch{where}")
            pending += [(*doubted, k) for k in range(doubted[-1] + 1, len(other.presumed))]

    def _follow(self, call: Call, run: Run, filling: "Filling | None") -> None:
        replica = self.replica
        assert replica
        run.codes, run.is_zero_guard = replica.codes, _is_zero_guard

        def code() -> Any:
            try:
                with nullcontext() if run.flow is None else recording(replica.codes) as run.flow:
                    return call(replica.root)
            finally:
                if not run.doubted and not run.obstacle and not run.mode.measures:
                    replica.state.absorb(is_repeat=filling is not None)

        with self._lock:
            replica.state.reset(filling or {})
            run.follow(code)
        for check in run.finally_check:
            check()
        if run.texts and not run.error:
            raise Unfollowable(next(iter(run.texts.values())))

    def settle(self) -> None:
        """Repeat every run so far in the states that earlier calls may have left."""
        if not self._history or not (replica := self.replica):
            return
        state = replica.state
        while state.version and (
            state.version != self._version or self._repeated < len(self._history)
        ):
            first = self._repeated if state.version == self._version else 0
            self._repeated, self._version = 0, (version := state.version)
            for call, run in self._history[first:]:
                for filling in state.fillings():
                    if state.version == version:
                        self._repeat(call, run, filling)
            self._repeated = len(self._history)

    def _repeat(self, call: Call, run: Run, filling: "Filling") -> None:
        again = Run(run.mode, run.witness, list(run.decisions.items()))
        again.flow = None if run.flow is None else []
        self._follow(call, again, filling)
        if _outcome(again) != _outcome(run):
            assert self.replica
            raise Unfollowable(self.replica.state.reason)
        run.flow = again.flow

    def confirm_flow(self, run: Run, real_call: Callable[[], object]) -> None:
        """Raise unless a real call, on values that meet the run's conditions, goes its way."""
        if run.flow is None or not (replica := self.replica):
            return
        if replica.state.version:
            real_call()  # The run's flow is that of a call which finds the memo filled.
        with recording(replica.codes) as flow:
            real_call()
        skips = not run.mode.eager or run.skips or bool(replica.state.version)
        if not is_same_flow(flow, run.flow, skips=skips):
            raise Unfollowable("takes another way through its code on real worths than on unknowns")


def _is_zero_guard(tested: Term) -> bool:
    """The user's code may ask itself, or through `Dividends.nonzero`."""
    from axioms.execution.zero_guards import only_skips_zero

    frame, between = sys._getframe(2), []
    while not is_users(frame.f_code) and frame.f_back:
        between.append(frame.f_code)
        frame = frame.f_back
    if Dividends.nonzero.__code__ in between:
        return only_skips_zero(frame, None)
    return set(between) <= {Term.__bool__.__code__} and only_skips_zero(frame, tested)


def _outcome(run: Run) -> object:
    return Contents(run.result).key, type(run.error), tuple(run.decisions.items())
