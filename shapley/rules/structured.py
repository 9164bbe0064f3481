"""Rules that know more than the game: an order, weights, unions or a network."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeVar

from shapley import limits
from shapley.containers import by_label, has_labels, unmasked
from shapley.decomposition import Dividends
from shapley.errors import InputError, OutsideDomainError, quoted
from shapley.game import Game
from shapley.numbers import Worth
from shapley.players import Player, bits
from shapley.rules.rule import Rule, rule
from shapley.rules.size_weighted import shapley
from shapley.rules.weights import constant

T = TypeVar("T")


@rule("Weber 1988")
def marginal_vector(v: Game) -> list[Worth]:
    """Each player's contribution to those before, in the one order in which they are listed."""
    worths = [v.representation.at((1 << k) - 1) for k in range(len(v.players) + 1)]
    return [after - before for before, after in pairwise(worths)]


def _split_dividends(v: Game, parts: Callable[[list[int]], Sequence[Any]]) -> list[Worth]:
    """Split each dividend among its carrier: a member gets one part in so many."""
    # Members with the same share are summed first, which saves most of the divisions.
    sums: list[dict[Any, Worth]] = [{} for _ in v.players]
    for carrier, dividend in Dividends(v).terms().items():
        members = list(bits(carrier))
        for k, part in zip(members, parts(members), strict=True):
            sums[k][part] = sums[k].get(part, 0) + dividend
    return [sum(total / part for part, total in by_part.items()) for by_part in sums]


def _by_weights(v: Game, weights: list[Fraction]) -> list[Worth]:
    plain = [int(w) if w.denominator == 1 else w for w in weights]
    per_unit = _split_dividends(v, lambda members: [sum(plain[k] for k in members)] * len(members))
    return [weight * amount for weight, amount in zip(weights, per_unit, strict=True)]


def _for_players(v: Game, by_name: Mapping[str, T], what: str) -> list[T]:
    for player in v.players:
        if str(player) not in by_name:
            raise OutsideDomainError(f"the player {quoted(player)} has no {what}")
    return [by_name[str(player)] for player in v.players]


def weighted_shapley(weights: Mapping[Any, Any]) -> Rule:
    """The rule that splits each dividend in proportion to weights (Kalai and Samet 1987).

    Args:
        weights: A positive number for each player.

    >>> weighted_shapley({1: 2, 2: 1})(Game.from_array([0, 0, 0, 6]))
    Payoffs({1: 4, 2: 2}, baseline=0)
    """
    by_player = by_label(weights, "the weights")
    numbers = unmasked(list(by_player.values()))
    weight = {str(i): constant(number) for i, number in zip(by_player, numbers, strict=True)}
    if any(w <= 0 for w in weight.values()):
        raise InputError("the weights of a weighted Shapley value must be positive")
    return Rule(lambda v: _by_weights(v, _for_players(v, weight, "weight"))).named(
        "weighted-shapley", "Each dividend split in proportion to weights.", "Kalai and Samet 1987"
    )


@rule("Kalai and Samet 1987")
def weighted_by_label(v: Game) -> list[Worth]:
    """Each dividend split in proportion to the player's number, or position if it has a name."""
    weights = [i if isinstance(i, int) else k for k, i in enumerate(v.players, start=1)]
    if min(weights) <= 0:
        raise OutsideDomainError(f"weights must be positive, and player {min(weights)}'s is not")
    return _by_weights(v, list(map(Fraction, weights)))


def _groups(given: Iterable[Any], what: str) -> list[list[Player]]:
    """Lists of players. Of a mapping we would see only the keys, and split a name into letters."""
    groups = list(given)
    for group in groups:
        if not isinstance(group, Iterable) or (isinstance(group, str) and has_labels(given)):
            raise InputError(f"give a list of {what}, each a list of players, not {quoted(given)}")
    return list(map(list, groups))


def owen(unions: Iterable[Iterable[Player]]) -> Rule:
    """The rule that splits each dividend evenly among unions, then within each (Owen 1977).

    Args:
        unions: Lists of players, which together have each player once.

    >>> owen([[1, 2], [3]])(Game.from_dividends({(1, 2, 3): 12}))
    Payoffs({1: 3, 2: 3, 3: 6}, baseline=0)
    """
    pairs = [
        (str(player), k) for k, union in enumerate(_groups(unions, "unions")) for player in union
    ]
    union_of = dict(pairs)
    if len(union_of) < len(pairs):
        raise InputError("the unions overlap: each player belongs to exactly one")

    def share(v: Game) -> list[Worth]:
        union = _for_players(v, union_of, "union")

        def parts(members: list[int]) -> list[int]:
            present = Counter(union[k] for k in members)
            return [len(present) * present[union[k]] for k in members]

        return _split_dividends(v, parts)

    return Rule(share).named("owen", "The Shapley value among unions, then within.", "Owen 1977")


def myerson(links: Iterable[tuple[Player, Player]]) -> Rule:
    """The Shapley value when only connected players can cooperate (Myerson 1977).

    A coalition is then worth the sum of the worths of its connected parts.

    Args:
        links: The pairs of players who are linked, in either direction.

    >>> myerson([(1, 2), (2, 3)])(Game.from_dividends({(1, 3): 6}, players=3))
    Payoffs({1: 2, 2: 2, 3: 2}, baseline=0)
    """
    edges = _groups(links, "links")
    for edge in edges:
        if len(edge) != 2:
            raise InputError(f"a link joins two players, not {quoted(edge)}")
    nodes = {node for edge in edges for node in edge}

    def share(v: Game) -> Iterable[Worth]:
        limits.LISTED_PLAYERS.enforce(len(v.players))
        position = {str(player): k for k, player in enumerate(v.players)}
        # A subgame lacks some nodes, and a loner has no link. Both at once look like a typo.
        strangers = sorted(a for a in nodes if isinstance(a, str) and a not in position)
        if strangers and position.keys() - set(map(str, nodes)):
            raise OutsideDomainError(f"the links name {quoted(strangers[0])}, who is not a player")
        neighbours = [0] * len(position)
        for a, b in edges + [edge[::-1] for edge in edges]:
            if str(a) in position and str(b) in position:
                neighbours[position[str(a)]] |= 1 << position[str(b)]
        worths = v.less_baseline().worths()
        for mask in range(1, len(worths)):
            if (part := _component(mask, neighbours)) != mask:
                worths[mask] = worths[part] + worths[mask ^ part]
        return shapley(Game.from_array(worths, v.players)).values()

    return Rule(share).named("myerson", "The Shapley value on a network.", "Myerson 1977")


def _component(mask: int, neighbours: list[int]) -> int:
    """The members of `mask` that its first member can reach within it."""
    reached, frontier = 0, mask & -mask
    while frontier:
        reached |= frontier
        for k in bits(frontier):
            frontier |= neighbours[k]
        frontier &= mask & ~reached
    return reached
