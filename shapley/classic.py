"""The classic games of the textbooks, and the examples that commands know by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from shapley.containers import by_label, by_position, has_labels
from shapley.errors import InputError, quoted
from shapley.files.numerals import exact_at
from shapley.game import Game
from shapley.numbers import exact, readable
from shapley.players import Player, Roster
from shapley.representations.voting import Voting

Amounts = Mapping[Any, Any] | Sequence[Any]
"""A number for each player: by name, or for the players 1 to n."""


def _are_named(amounts: Any) -> bool:
    """The labels 0 to n − 1 that pandas makes up for a series name no players."""
    if isinstance(amounts, Mapping) or not has_labels(amounts):
        return has_labels(amounts)
    return list(amounts.keys()) != list(range(len(amounts)))


def _by_player(amounts: Amounts, what: str) -> dict[Player, Fraction]:
    if _are_named(amounts):
        given = by_label(amounts, f"the {what}")
    else:
        given = dict(enumerate(by_position(amounts, f"the {what}"), start=1))
    found = {
        player: exact_at(amount, 0, lambda _: f"the {what}: ") for player, amount in given.items()
    }
    if any(amount < 0 for amount in found.values()):
        raise InputError(f"{what} cannot be negative")
    return found


def glove(left: Iterable[Player], right: Iterable[Player]) -> Game:
    """Each player owns one glove, and a coalition is worth the pairs that it can make."""
    left, right = list(left), list(right)
    return Game.from_function(
        left + right, lambda S: min(len(S.intersection(left)), len(S.intersection(right)))
    )


def airport(costs: Amounts) -> Game:
    """A coalition pays for the longest runway that one of its members needs."""
    cost = _by_player(costs, "costs")
    return Game.from_function(cost, lambda S: max((cost[i] for i in S), default=0))


def bankruptcy(estate: Any, claims: Amounts) -> Game:
    """A coalition gets what is left of the estate once all other claims are paid in full."""
    claim, left = _by_player(claims, "claims"), exact(estate)
    shortfall = sum(claim.values()) - left
    if left < 0 or shortfall < 0:
        raise InputError("the estate must lie between 0 and the sum of the claims")
    return Game.from_function(claim, lambda S: max(0, sum(claim[i] for i in S) - shortfall))


def weighted_voting(quota: Any, weights: Amounts, players: Iterable[Player] | None = None) -> Game:
    """A coalition is worth 1 if its weights reach the quota. No table is built.

    The quota is a number of votes, in the unit of the weights. It is not a share of them.
    """
    weight = _by_player(weights, "voting weights")
    roster = Roster.of(weight if players is None else players)
    if len(roster) != len(weight):
        raise InputError(f"{len(roster)} players need as many weights; got {len(weight)}")
    ordered = list(weight.values())
    if _are_named(weights):
        by_index = {roster.index(player): votes for player, votes in weight.items()}
        if len(by_index) < len(weight):
            raise InputError(f"a player has two voting weights: {quoted(list(weight))}")
        ordered = [by_index[k] for k in range(len(roster))]
    return Game(roster, Voting(_quota(quota, ordered), ordered))


def _quota(given: Any, weights: Sequence[Fraction]) -> Fraction:
    """Refuses a quota that seems to be in another unit than the weights."""
    quota: Fraction = exact_at(given, 0, lambda _: "the quota: ")
    total = sum(weights)
    if quota <= 0:
        raise InputError("the quota must be positive")
    if quota < 1 <= max(weights) and total != 1:
        raise InputError(
            f"the quota {readable(quota)} is less than one vote; for that share of the "
            f"{readable(total)} votes write {readable(quota * total)}, or else scale up the quota "
            "and the weights"
        )
    if 0 < max(weights) < 1 < quota and total < quota:
        raise InputError(
            f"the quota {readable(quota)} is out of reach of weights that add up to "
            f"{readable(total)}; give both as shares, or both as votes"
        )
    return quota


def lion() -> Game:
    """How dangerous a black box finds a lion (Oskar Skibski, "Czarna skrzynka", Delta)."""
    worths = [20, 50, 10, 80, 40, 90, 60, 100]
    return Game.from_array(worths, ["colour", "ears", "whiskers"], order="size")


def _glove() -> Game:
    """One left glove and two right ones."""
    return glove(["left"], ["right1", "right2"])


def _airport() -> Game:
    """Three planes that need runways costing 12, 18 and 30."""
    return airport({"small": 12, "medium": 18, "large": 30})


def _talmud() -> Game:
    """An estate of 200 against claims of 100, 200 and 300."""
    return bankruptcy(200, [100, 200, 300])


def _security_council() -> Game:
    """Nine votes of fifteen are needed, the five permanent members' among them."""
    permanent = dict.fromkeys(["China", "France", "Russia", "UK", "USA"], 7)
    return weighted_voting(39, permanent | {f"elected{k}": 1 for k in range(1, 11)})


def _electoral_college() -> Game:
    """The 538 votes of the 50 US states and DC, as apportioned for 2024; 270 win."""
    seats = (
        "AL9 AK3 AZ11 AR6 CA54 CO10 CT7 DE3 DC3 FL30 GA16 HI4 ID4 IL19 IN11 IA6 KS6 KY8 LA8 ME4 "
        "MD10 MA11 MI15 MN10 MS6 MO10 MT4 NE5 NV6 NH4 NJ14 NM5 NY28 NC16 ND3 OH17 OK7 OR8 PA19 "
        "RI4 SC9 SD3 TN11 TX40 UT6 VT3 VA13 WA12 WV4 WI10 WY3"
    )
    return weighted_voting(270, {state[:2]: int(state[2:]) for state in seats.split()})


EXAMPLES: Mapping[str, Callable[[], Game]] = {
    "lion": lion,
    "glove": _glove,
    "airport": _airport,
    "talmud": _talmud,
    "security-council": _security_council,
    "electoral-college": _electoral_college,
}
