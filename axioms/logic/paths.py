"""Running ordinary Python down every branch that unknown numbers can take."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from axioms.logic.claims import Claim, Statement, not_
from axioms.logic.context import Unfollowable, current, give_up
from axioms.logic.valuation import Valuation
from shapley.numbers import intended_fraction, reading_floats

_intended = lru_cache(maxsize=1024)(intended_fraction)

MOST_PATHS = 2000
MOST_DECISIONS = 2000

Script = Sequence[tuple[Hashable, bool]]


class Path:
    """One run. It decides as its script says, then as its witness says, and records how.

    Without a witness, it takes every open question to be true.
    """

    def __init__(self, witness: Valuation | None, *, eager: bool, script: Script = ()) -> None:
        self.witness, self.eager, self.script = witness, eager, script
        self.decisions: dict[Hashable, bool] = {}
        self.conditions: list[Claim] = []
        self.floats: dict[float, Fraction] = {}
        self.obstacle: Unfollowable | None = None
        self.result: Any = None
        self.error: BaseException | None = None

    def decide(self, claim: Statement) -> bool:
        key, step = claim.key(), len(self.decisions)
        if key not in self.decisions:
            if step >= MOST_DECISIONS:
                give_up("has too many branches")
            if step < len(self.script):
                expected, truth = self.script[step]
                if key != expected:
                    give_up("does not branch the same way twice")
            else:
                truth = not self.witness or bool(self.witness.truth(claim))
            self.decisions[key] = truth
            self.conditions.append(claim if truth else not_(claim))
        return self.decisions[key]

    def intended(self, constant: Any) -> Fraction:
        """The fraction that a float in the code stands for."""
        meant = self.floats[float(constant)] = _intended(float(constant))
        return meant

    def follow(self, code: Callable[[], Any]) -> "Path":
        """Run the code, and keep its result or its error."""
        token = current.set(self)
        try:
            with reading_floats(self.intended):
                self.result = code()
        except (Exception, SystemExit) as error:
            self.error = error
        finally:
            current.reset(token)
        if self.obstacle:
            raise self.obstacle
        if len(self.decisions) < len(self.script):
            raise Unfollowable("does not branch the same way twice")
        return self


def explore(
    code: Callable[[], Any],
    *,
    eager: bool = False,
    witness: Valuation | None = None,
    search: Callable[[list[Claim]], Valuation | None] | None = None,
) -> Iterator[Path]:
    """Paths that between them cover all values of the unknowns.

    `search` finds values that meet some conditions, or shows that there are none. Without it,
    impossible paths are followed too.
    """
    pending = [Path(witness, eager=eager)]
    count = 1
    while pending:
        path = pending.pop().follow(code)
        yield path
        made = list(path.decisions.items())
        for k in range(len(path.script), len(made)):
            other = search and search([*path.conditions[:k], not_(path.conditions[k])])
            if other or not search:
                script = [*made[:k], (made[k][0], not made[k][1])]
                pending.append(Path(other or None, eager=eager, script=script))
                if (count := count + 1) > MOST_PATHS:
                    raise Unfollowable(f"has too many branches: over {MOST_PATHS:,}")
