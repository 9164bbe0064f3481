"""The axiom's real code on the rule's real code, with plain fractions and plain Python.

No term, replica or solver takes part, so a fault in those cannot hide a failure from this.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from axioms.kinds import GAME
from axioms.language import Axiom
from axioms.parameters import Arguments
from axioms.scope import Outside, Scope
from axioms.verification.probes import probe_cases
from shapley import Game, Payoffs
from shapley.players import Roster


def failures(
    pays: Callable[[Game], Sequence[Fraction]],
    axiom: Axiom,
    roster: Roster,
    scope: Scope,
    rounds: int,
) -> Iterator[Arguments]:
    """The cases on which the axiom does not return true. `pays` may raise `Outside`."""

    known: dict[int, tuple[Game, Payoffs]] = {}

    def phi(v: Game) -> Payoffs:
        if id(v) not in known:
            known[id(v)] = v, Payoffs(v, pays(v) if v.players else ())
        return known[id(v)][1]

    for case in probe_cases(axiom.parameters, roster, baseline=scope.baseline, rounds=rounds):
        if all(scope.admits(case[v]) for v in axiom.named(GAME)):
            try:
                holds = axiom.about(phi, case)
            except Outside:
                continue
            except Exception:  # It may be a division that a premise guards, or a fault.
                holds = False
            if not holds:
                yield case


def refuses_nonsense(axiom: Axiom, roster: Roster, scope: Scope) -> bool:
    """Whether the axiom asks that payoffs be there or be numbers, which no formula shows."""

    def refuses(case: Arguments, amount: float, strangers: list[object]) -> bool:
        def phi(v: Game) -> Any:
            if not scope.admits(v):
                raise Outside
            return dict.fromkeys([*v.players, *strangers], amount)

        with suppress(Exception, Outside):
            return not axiom.about(phi, case)
        return False

    # One amount alone may just meet a premise on payoffs, as nan != nan does.
    return any(
        all(refuses(case, amount, strangers) for amount in (math.nan, math.inf, -math.inf))
        for case in probe_cases(axiom.parameters, roster, baseline=scope.baseline, rounds=1)
        if all(scope.admits(case[v]) for v in axiom.named(GAME))
        for strangers in ([], [object()])
    )
