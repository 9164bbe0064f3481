"""Weighted votes, valued by counting coalitions instead of listing them."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import ceil, comb, gcd, lcm

import numpy as np

from shapley import limits
from shapley.kernels.size_sums import SizeSums
from shapley.players import bits
from shapley.representations.dense import Dense, Representation


class Voting(Representation):
    """A coalition is worth 1 if its weights reach the quota, which is positive, and else 0."""

    def __init__(self, quota: Fraction, weights: Sequence[Fraction]) -> None:
        unit = Fraction(
            gcd(*(w.numerator for w in weights)) or 1, lcm(*(w.denominator for w in weights))
        )
        self.n = len(weights)
        self.quota = ceil(quota / unit)
        self.weights = [min(int(weight / unit), self.quota) for weight in weights]

    def at(self, mask: int) -> Fraction:
        return Fraction(sum(self.weights[k] for k in bits(mask)) >= self.quota)

    @cached_property
    def table(self) -> Dense:
        limits.TABLE_PLAYERS.enforce(self.n)
        votes = np.zeros(1, dtype=np.int64 if self.n * self.quota < 2**63 else object)
        for weight in self.weights:
            votes = np.concatenate([votes, votes + weight])
        return Dense.of(votes >= self.quota)

    def size_sums(self) -> SizeSums:
        n, quota = self.n, self.quota
        if n <= limits.TABLE_PLAYERS.most and 2**n < n * n * quota:
            return super().size_sums()
        # Past 62 players the counts outgrow int64, and each takes more time and room.
        limits.VOTING_COUNTS.enforce(n * quota * (1 if n <= 62 else n // 16))
        # losing[s, w] counts the coalitions of size s whose weight is w, for w below the quota.
        losing = np.zeros((n + 1, quota), dtype=np.int64 if n <= 62 else object)
        losing[0, 0] = 1
        for seated, weight in enumerate(self.weights, start=1):
            losing[1 : seated + 1, weight:] += losing[:seated, : quota - weight]
        at_most = losing.cumsum(axis=1, out=losing)

        @cache
        def winning_with(weight: int) -> list[int]:
            # Inclusion and exclusion take one player of this weight back out of the counts.
            lose = [
                sum(
                    (-1) ** (k + 1) * int(at_most[s - k, quota - 1 - k * weight])
                    for k in range(1, s + 1)
                    if k * weight < quota
                )
                for s in range(n + 1)
            ]
            return [0] + [comb(n - 1, s - 1) - lose[s] for s in range(1, n + 1)]

        total = [comb(n, s) - int(at_most[s, -1]) for s in range(n + 1)]
        return SizeSums([winning_with(weight) for weight in self.weights], total)
