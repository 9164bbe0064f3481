"""The Shapley value as a user would write it."""

from itertools import combinations
from math import factorial

from shapley import Game


def subset_formula(v: Game) -> dict[object, float]:
    n, payoffs = len(v.players), {}
    for i in v.players:
        others = [j for j in v.players if j != i]
        total = 0
        for s in range(n):
            for S in combinations(others, s):
                weight = factorial(s) * factorial(n - s - 1) / factorial(n)
                total += weight * (v(set(S) | {i}) - v(S))
        payoffs[i] = total
    return payoffs
