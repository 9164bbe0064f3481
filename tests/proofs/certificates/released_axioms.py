"""The user's axioms that the saved certificates cite.

A certificate counts the branches and conclusions of these definitions, so they must not be edited.
"""

from axioms import Claim, Game, Player, Rule, all_of, axiom


@axiom
def idle(phi: Rule, v: Game, i: Player) -> Claim:
    """A null player is paid 0."""
    if all(v.marginal(i, S) == 0 for S in v.coalitions(without=i)):
        return phi(v)[i] == 0
    return True


@axiom
def gains_and_losses(phi: Rule, v: Game) -> Claim:
    """Together the players gain if the game does, and otherwise they do not."""
    if v(v.players) > v.baseline:
        return sum(phi(v).values()) > 0
    return sum(phi(v).values()) <= 0


@axiom
def no_debts(phi: Rule, v: Game) -> Claim:
    """Everyone is paid their own worth at least, and never less than 0."""
    return all_of(phi(v)[i] >= max(v({i}) - v.baseline, 0) for i in v.players)


@axiom
def equal_shares(phi: Rule, v: Game) -> Claim:
    """Everyone is paid the same share of what there is."""
    share = (v(v.players) - v.baseline) / len(v.players)
    return all_of(phi(v)[i] == share for i in v.players)


@axiom
def all_alike(phi: Rule, v: Game) -> Claim:
    """Everyone is paid as much as the first player."""
    return all(phi(v)[i] == phi(v)[v.players[0]] for i in v.players)


@axiom
def newcomer(phi: Rule, v: Game, i: Player) -> Claim:
    """When a null player joins, each of the others is paid their own worth, as they were before."""
    new = max(v.players) + 1
    after = phi(Game.from_function([*v.players, new], lambda S: v(S - {new})))
    return all_of([after[i] == phi(v)[i], after[i] == v({i}) - v.baseline])
