"""Rules that divide by worths or branch on them."""

from shapley.errors import OutsideDomainError
from shapley.game import Game
from shapley.numbers import Worth, least
from shapley.rules.rule import Rule, rule
from shapley.rules.size_weighted import banzhaf, leave_one_out, stand_alone


def _in_proportion_to(claims: Rule, v: Game) -> list[Worth]:
    amounts = list(claims(v).values())
    if (total := sum(amounts)) == 0:
        raise OutsideDomainError(f"the {claims.name} payoffs add up to 0 and cannot be rescaled")
    to_share = v(v.players) - v.baseline
    return [amount * to_share / total for amount in amounts]


@rule("Dubey and Shapley 1979")
def normalized_banzhaf(v: Game) -> list[Worth]:
    """v(N) in proportion to the Banzhaf payoffs."""
    return _in_proportion_to(banzhaf, v)


@rule("the classical rule of proportional division")
def proportional(v: Game) -> list[Worth]:
    """v(N) in proportion to what the players are worth alone."""
    return _in_proportion_to(stand_alone, v)


def gaps(v: Game) -> Game:
    """By how much each coalition falls short of its members' utopia payoffs v(N) − v(N − i)."""
    utopia = {(i,): amount for i, amount in leave_one_out(v).items()}
    return Game.from_dividends(utopia, v.players) - v.less_baseline()


def concessions(gap: Game) -> list[Worth]:
    """The most that each player would give up: the least gap of a coalition with that player."""
    return [gap.given([i]).representation.table.least() for i in gap.players]


@rule("Tijs 1981")
def tau(v: Game) -> list[Worth]:
    """The efficient point between the players' minimal rights and their utopia payoffs."""
    gap = gaps(v)
    most, missing = concessions(gap), gap(v.players)
    if least(most) < 0 or sum(most) < missing:
        raise OutsideDomainError("tau needs a quasi-balanced game, and this one is not")
    part = missing / sum(most) if missing != 0 else 0
    return [u - part * c for u, c in zip(leave_one_out(v).values(), most, strict=True)]


@rule("a standard example for the independence of additivity")
def non_null_division(v: Game) -> list[Worth]:
    """v(N) split evenly among the players who are not null."""
    matters = [v.marginals(i).representation.table.largest_size() != 0 for i in v.players]
    share = (v(v.players) - v.baseline) / (sum(matters) or 1)
    return [share if counts else 0 for counts in matters]
