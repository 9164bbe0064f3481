"""An axiom taken apart into cases, and what may be assumed within one. The checker trusts this."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from axioms.language import Axiom
from axioms.logic.claims import (
    All,
    AnyOf,
    Claim,
    Comparison,
    Statement,
    all_of,
    conjuncts,
    not_,
    obligations,
)
from axioms.logic.context import Unfollowable
from axioms.logic.linear import SolvedForm
from axioms.logic.terms import Term, term, total, unknown
from axioms.logic.valuation import mentions_payoffs
from axioms.parameters import Arguments, choices, mapped, numeric
from axioms.scope import Scope
from shapley import Game
from shapley.numbers import Worth, is_meant
from shapley.players import Roster, size_order


class Part(NamedTuple):
    """If all the premises hold, so does the conclusion. `Payoff(k, _)` is paid in `games[k]`."""

    games: list[Game]
    premises: tuple[Claim, ...]
    conclusion: Claim


class Case(NamedTuple):
    """The parts that have the same arguments, games and premises."""

    arguments: Arguments
    games: list[Game]
    premises: tuple[Claim, ...]
    conclusions: list[Claim]

    def leaves(self, scope: Scope) -> bool:
        """Whether it needs a player from outside the universe, and so says nothing there."""
        return not all(map(scope.within_universe, self.games))


def symbols(axiom: Axiom, roster: Roster, *, baseline: bool = False) -> Arguments:
    """A general value for each game, number and vector: every dividend or entry is a symbol."""
    kinds = numeric(axiom.parameters).items()
    return {name: kind.symbolic(name, roster, baseline=baseline) for name, kind in kinds}


def _clauses(claim: Claim) -> Iterator[tuple[tuple[Claim, ...], Claim]]:
    """A claim's `obligations`. Of several alternatives, the only one on payoffs is concluded."""
    for premises, conclusion in obligations(claim):
        options: list[Claim] = []
        if conclusion is False or isinstance(conclusion, AnyOf):
            options = [*map(not_, premises), *getattr(conclusion, "parts", ())]
        paid = list(filter(mentions_payoffs, options))
        if len(paid) == 1:
            given = conjuncts(all_of(not_(option) for option in options if option is not paid[0]))
            yield from (((*given, *more), then) for more, then in _clauses(paid[0]))
        else:
            yield premises, conclusion


def parts(axiom: Axiom, arguments: Arguments) -> list[Part]:
    """All that the axiom says for these arguments, in the order in which certificates count."""
    if axiom.program.replica:  # A float times a fraction is rounded. A float times a term is not.
        arguments = mapped(axiom.parameters, arguments, term)
    instances = axiom.instances(arguments)
    for number in (x for instance in instances for x in instance.floats if not is_meant(x)):
        raise Unfollowable(f"computes with the float {number}, which is no simple fraction")
    return [
        Part(games, *clause)
        for instance in instances
        for games in [[call.game for call in instance.calls]]
        for clause in _clauses(instance.claim)
    ]


def cases_at(axiom: Axiom, arguments: Arguments) -> list[Case]:
    """The same, with the conclusions that share their premises put together."""
    found: dict[tuple[int, ...], Case] = {}
    for games, premises, conclusion in parts(axiom, arguments):
        if conclusion is not True:
            case = Case(arguments, games, premises, [])
            found.setdefault((id(games), *map(id, premises)), case).conclusions.append(conclusion)
    return list(found.values())


def cases(axiom: Axiom, roster: Roster, *, baseline: bool = False) -> Iterator[Case]:
    """All that the axiom says about the games of these players."""
    general = symbols(axiom, roster, baseline=baseline)
    for chosen in choices(axiom.parameters, roster):
        yield from cases_at(axiom, general | chosen)


def subrosters(roster: Roster) -> list[Roster]:
    """Every non-empty set of these players, the smallest first."""
    return [roster.among(mask) for mask in size_order(len(roster)) if mask]


def all_cases(axiom: Axiom, roster: Roster) -> Iterator[Case]:
    """The cases for all games with v(∅) = 0 among these players."""
    return (case for players in subrosters(roster) for case in cases(axiom, players))


class Assumptions:
    """The premises of a case. Those on payoffs are left out, which can only lose conclusions."""

    def __init__(self, premises: Iterable[Claim] = ()) -> None:
        self.premises = [premise for premise in premises if not mentions_payoffs(premise)]
        self._solved = SolvedForm(p for p in self.premises if getattr(p, "sign", "") == "=")
        self._all = SolvedForm(self.premises)
        self._written = {p.key() for p in self.premises if isinstance(p, Statement)}

    def simplify(self, number: Worth) -> Worth:
        """An equal number, written in one way only: the equations eliminate some symbols."""
        if not self._solved.equations:
            return number
        reduced = self._solved.reduce(term(number).coefficients())
        simplified: Term = total(Fraction(c) * unknown(atom) for atom, c in reduced.items())
        return simplified

    def entail(self, claim: Claim) -> bool:
        """True if the claim surely follows. False says nothing."""
        if isinstance(claim, bool):
            return claim
        if isinstance(claim, All | AnyOf):
            follows = (all if isinstance(claim, All) else any)(map(self.entail, claim.parts))
        else:
            follows = isinstance(claim, Comparison) and self._all.entails(claim)
        return follows or claim.key() in self._written
