"""What a replica keeps between calls.

Every run starts from the state that the code was given in. What a run leaves in a slot is either

- a *memo*: the same plain value whichever run fills the slot, as in a table of weights; or
- *scratch*: anything else, such as the last result or a count of calls.

The code is a function of its arguments if it does the same again with the memo filled and with
opaque scratch. A container that still gains slots then is a log, and is replaced by a sink.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from types import CellType
from typing import Any, NamedTuple, TypeAlias

from axioms.execution.contents import Contents
from axioms.execution.opaque import Opaque, Sink, marks_in, printed
from axioms.logic.context import Unfollowable, give_up

_ABSENT = Opaque("reads a slot that was deleted")


class Container(NamedTuple):
    """Anything mutable, seen as a mapping from keys to values."""

    thing: object
    read: Callable[[], dict[Any, Any]]
    write: Callable[[dict[Any, Any]], object]
    name: str = "an object"
    place: str = ""
    """Where some code that refers to it begins."""


def container(thing: Any) -> Container:
    """For a dict, a list, a set, a cell, an array's cells, or else an object's attributes."""

    def refill(add: Callable[[Any], object]) -> Callable[[dict[Any, Any]], object]:
        return lambda slots: (thing.clear(), add(slots))

    if isinstance(thing, dict):
        return Container(thing, lambda: dict(thing), refill(lambda d: _put(thing, d)))
    if isinstance(thing, list | deque):
        write = refill(lambda slots: thing.extend(slots.values()))
        return Container(thing, lambda: dict(enumerate(thing)), write)
    if isinstance(thing, set):
        return Container(thing, lambda: dict.fromkeys(thing), refill(thing.update))
    if hasattr(type(thing), "flat"):
        cells = thing.flat
        return Container(thing, lambda: dict(enumerate(cells[:])), lambda d: _put(cells, d))
    return _attributes(thing)


def _put(target: Any, slots: Mapping[Any, Any]) -> None:
    for key, value in slots.items():
        target[key] = value


def _attributes(thing: Any) -> Container:
    owner: Any = type if isinstance(thing, type) else object

    def read() -> dict[Any, Any]:
        if isinstance(thing, CellType):
            with suppress(ValueError):  # Not assigned yet.
                return {"cell_contents": thing.cell_contents}
            return {}
        return attributes_of(thing)

    def write(slots: dict[Any, Any]) -> None:
        now = read()
        for key in now.keys() - slots.keys():
            owner.__delattr__(thing, key)
        for key, value in slots.items():
            if now.get(key, _ABSENT) is not value:
                owner.__setattr__(thing, key, value)

    return Container(thing, read, write)


def attributes_of(thing: object) -> dict[str, Any]:
    """Those in its `__dict__` and those in slots."""
    if isinstance(thing, type):
        return dict(vars(thing))
    state = object.__getstate__(thing)
    parts = state if isinstance(state, tuple) else (state,)
    return {key: value for part in parts if part for key, value in part.items()}


_MOST_COMBINED = 3
"""A memo with more entries than this is tried empty and full, but not partly filled."""

Slot: TypeAlias = tuple[int, Hashable]
Filling: TypeAlias = dict[Slot, Any]


class State:
    def __init__(self, watched: list[Container], fixed: list[Container]) -> None:
        """The code has no way to change the `fixed` containers, but they may hold a log."""
        self._watched, self._fixed = watched, fixed
        self._given = [each.read() for each in watched]
        self._start = self._given
        self._memo: dict[Slot, tuple[Any, Contents]] = {}
        self._scratch: dict[Slot, set[bool | None]] = {}
        """With the values there that `is` could tell from an opaque one."""
        self._shared: set[Slot] = set()
        """The scratch slots that have held anything but a list or the like that the run made."""
        self._logs: set[int] = set()
        self.version = 0
        """It goes up whenever something new is learnt about what runs leave behind."""

    @property
    def is_possible(self) -> bool:
        return bool(self._watched)

    def fillings(self) -> Iterator[Filling]:
        """The states that stand for all those in which a later call may find the code."""
        scratch: Filling = {
            slot: (Opaque if slot in self._shared else Sink)(self._reason(slot[0]))
            for slot in self._scratch
        }
        memo = {slot: value for slot, (value, _) in self._memo.items()}
        for flag in (None, True, False):
            if flags := {slot: flag for slot, seen in self._scratch.items() if flag in seen}:
                yield scratch | flags
        if memo and (scratch or self._logs):
            yield scratch
        loose = [slot for slot in memo if not isinstance(self._watched[slot[0]].thing, Sequence)]
        for size in range(1, len(loose)) if len(loose) <= _MOST_COMBINED else ():
            for some in combinations(loose, size):
                yield scratch | {slot: memo[slot] for slot in some}
        yield scratch | memo

    def reset(self, filling: Filling) -> None:
        self._start = list(map(dict, self._given)) if filling else self._given
        for (k, key), value in filling.items():
            self._start[k][key] = value
            if value is _ABSENT:
                del self._start[k][key]
        for each, slots in zip(self._watched, self._start, strict=True):
            if not _is_same(each.read(), slots):
                each.write(slots)

    def require_steady(self) -> None:
        """End the run if it has written something that differs from call to call."""
        for k, key in self._scratch:
            if not _is(self._watched[k].read().get(key, _ABSENT), self._start[k].get(key, _ABSENT)):
                give_up(f"{self._reason(k)}, which a cached function may read")

    def absorb(self, *, is_repeat: bool) -> None:
        """Learn from what a run has left. A repeat ought to leave nothing new."""
        for slot, (value, contents) in list(self._memo.items()):
            if Contents(value) != contents:
                self._make_scratch(slot, value)
        for k, (each, before) in enumerate(zip(self._watched, self._start, strict=True)):
            if _is_same(now := each.read(), before):
                continue
            changed = {key: x for key, x in now.items() if not _is(before.get(key, _ABSENT), x)}
            changed |= dict.fromkeys(before.keys() - now.keys(), _ABSENT)
            if not changed and not isinstance(each.thing, set):
                raise Unfollowable(
                    self._reason(k) + self._watched[k].place
                )  # The order of its keys is the state.
            if isinstance(each.thing, list | deque):  # It is a log, or else a repeat shows it.
                printed(changed)
            elif marks_in(changed):
                raise Unfollowable(f"keeps a worth as text, in {each.name}{each.place}")
            known = self._memo.keys() | self._scratch.keys()
            if is_repeat and any((k, key) not in known for key in changed):
                self._make_log(k)
                continue
            for key, value in changed.items():
                self._learn((k, key), value)

    def _learn(self, slot: Slot, value: Any) -> None:
        contents = Contents(value)
        if slot in self._memo and self._memo[slot][1] == contents:
            return
        if slot in self._scratch or slot in self._memo:
            self._make_scratch(slot, value)
        elif contents.plain or value is _ABSENT:
            self._memo[slot] = value, contents
            self.version += 1
        else:
            self._make_scratch(slot, value)

    def _make_scratch(self, slot: Slot, value: Any) -> None:
        values = [value, self._memo.pop(slot, (value,))[0]]
        flags = {x for x in values if x is None or type(x) is bool}
        is_shared = not all(map(self._is_own_collection, values))
        is_news = slot not in self._scratch or not flags <= self._scratch[slot]
        if is_news or (is_shared and slot not in self._shared):
            self._shared.update([slot] * is_shared)
            self._scratch[slot] = self._scratch.get(slot, set()) | flags
            self.version += 1

    def _is_own_collection(self, value: Any) -> bool:
        """Changing such a thing in place can change nothing else, so a sink may stand for it."""
        is_collection = type(value) in (list, dict, set, deque)
        held = [value, *(value.values() if type(value) is dict else value)] if is_collection else []
        return is_collection and not any(x is each.thing for x in held for each in self._watched)

    def _make_log(self, k: int) -> None:
        log, sink = self._watched[k].thing, Sink(self._reason(k))
        if k in self._logs:  # The code reaches it in a way that the sink could not take over.
            raise Unfollowable(self._reason(k) + self._watched[k].place)
        self._logs.add(k)
        self.version += 1
        for slots in self._given:
            slots.update({key: sink for key, value in slots.items() if value is log})
        for each in self._fixed:
            each.write({key: sink if x is log else x for key, x in each.read().items()})

    @property
    def reason(self) -> str:
        """What to say if the state turns out to matter."""
        k = min(k for k, _ in (*self._scratch, *self._memo))
        return self._reason(k) + self._watched[k].place

    def _reason(self, k: int) -> str:
        return f"keeps state between calls, in {self._watched[k].name}"


def _is(a: Any, b: Any) -> bool:
    """An array of numbers makes a new scalar each time that it is read."""
    return a is b or (type(a) is type(b) and type(a).__module__ == "numpy" and bool(a == b))


def _is_same(now: dict[Any, Any], before: dict[Any, Any]) -> bool:
    return list(now) == list(before) and all(map(_is, now.values(), before.values()))
