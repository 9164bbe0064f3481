"""The axiom's real code on the rule's real code, with plain fractions and plain Python.

No term, replica or solver takes part, so a fault in those cannot hide a failure from this.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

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
