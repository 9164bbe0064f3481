"""The textbook definitions, written to be read. The tests hold the fast code to them."""

from fractions import Fraction
from itertools import permutations
from math import factorial

from shapley.game import Game
from shapley.numbers import Worth
from shapley.players import Coalition, Player


def average_over_orders(v: Game) -> dict[Player, Worth]:
    """Each player's contribution to those who came before, averaged over all orders of arrival."""
    orders = list(permutations(v.players))
    return {
        i: sum(v.marginal(i, order[: order.index(i)]) for order in orders) / len(orders)
        for i in v.players
    }


def subset_formula(v: Game) -> dict[Player, Worth]:
    """φ_i = Σ |S|! (n − |S| − 1)! / n! · (v(S + i) − v(S)) over the coalitions S without i."""
    n = len(v.players)
    weight = [Fraction(factorial(s) * factorial(n - s - 1), factorial(n)) for s in range(n)]
    return {
        i: sum(weight[len(S)] * v.marginal(i, S) for S in v.coalitions(without=i))
        for i in v.players
    }


def dividend(v: Game, S: Coalition) -> Worth:
    """α_S = Σ (−1)^(|S| − |T|) v(T) over the subsets T of S."""
    return sum((-1) ** len(S - T) * v(T) for T in v.coalitions() if T <= S)


def dividends_split_evenly(v: Game) -> dict[Player, Worth]:
    """Each dividend shared equally among the members of its coalition."""
    return {i: sum(dividend(v, S) / len(S) for S in v.coalitions() if i in S) for i in v.players}
