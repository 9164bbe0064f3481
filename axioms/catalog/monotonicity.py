"""Axioms that compare one player across two games."""

from axioms.kinds import Rule
from axioms.language import axiom
from axioms.logic.claims import Claim, all_of, any_of, implies
from axioms.vocabulary import at_least, equal
from shapley import Game
from shapley.players import Coalition, Player


@axiom(reference="Young 1985", neutral=True)
def strong_monotonicity(phi: Rule, v: Game, w: Game, i: Player) -> Claim:
    """A player who contributes at least as much everywhere is paid at least as much."""
    return implies(at_least(v.marginals(i), w.marginals(i)), phi(v)[i] >= phi(w)[i])


@axiom(reference="Young 1985", neutral=True)
def marginality(phi: Rule, v: Game, w: Game, i: Player) -> Claim:
    """A player who contributes the same everywhere is paid the same."""
    return implies(equal(v.marginals(i), w.marginals(i)), phi(v)[i] == phi(w)[i])


@axiom(reference="the strict form of Young 1985", neutral=True)
def strict_monotonicity(phi: Rule, v: Game, w: Game, i: Player) -> Claim:
    """A player who contributes at least as much everywhere, and more somewhere, is paid more."""
    more = any_of(v.marginal(i, S) > w.marginal(i, S) for S in v.coalitions(without=i))
    return implies(at_least(v.marginals(i), w.marginals(i)) & more, phi(v)[i] > phi(w)[i])


@axiom(reference="van den Brink, Funaki and Ju 2013", neutral=True)
def weak_monotonicity(phi: Rule, v: Game, w: Game, i: Player) -> Claim:
    """As strong monotonicity, provided that there is also at least as much to share."""
    richer = v(v.players) - v.baseline >= w(w.players) - w.baseline
    return implies(at_least(v.marginals(i), w.marginals(i)) & richer, phi(v)[i] >= phi(w)[i])


def _members_do_not_lose(phi: Rule, v: Game, w: Game, T: Coalition) -> Claim:
    only_t_gains = all_of(v(S) >= w(S) if S == T else v(S) == w(S) for S in v.coalitions())
    return implies(only_t_gains, all_of(phi(v)[i] >= phi(w)[i] for i in v.players if i in T))


@axiom(reference="Young 1985", neutral=True)
def coalitional_monotonicity(phi: Rule, v: Game, w: Game, T: Coalition) -> Claim:
    """When only one coalition's worth rises, none of its members loses."""
    return not T or _members_do_not_lose(phi, v, w, T)


@axiom(reference="Megiddo 1974", neutral=True)
def aggregate_monotonicity(phi: Rule, v: Game, w: Game) -> Claim:
    """When only the worth of everyone together rises, nobody loses."""
    return _members_do_not_lose(phi, v, w, frozenset(v.players))
