"""Worths held as a few dividends, for games too large for a table."""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property
from math import lcm

import numpy as np

from shapley import limits
from shapley.kernels.moebius import transform
from shapley.numbers import Worth, vanishes
from shapley.players import bits
from shapley.representations.dense import Dense, Representation


class Sparse(Representation):
    """The game Σ terms[S]·u_S. No dividend in `terms` is identically 0."""

    def __init__(self, n: int, terms: dict[int, Worth]) -> None:
        self.n = n
        self.terms = terms

    @staticmethod
    def of(n: int, terms: Iterable[tuple[int, Worth]]) -> "Sparse":
        """Add up terms, some of which may share a carrier or be 0."""
        sums: dict[int, Worth] = {}
        for carrier, dividend in terms:
            sums[carrier] = sums[carrier] + dividend if carrier in sums else dividend
        return Sparse(n, {carrier: d for carrier, d in sums.items() if not vanishes(d)})

    def at(self, mask: int) -> Worth:
        if self.n <= 12 and mask:
            return self.table.at(mask)
        return sum((d for carrier, d in self.terms.items() if not carrier & ~mask), Fraction(0))

    @cached_property
    def table(self) -> Dense:
        limits.TABLE_PLAYERS.enforce(self.n)
        dividends = Dense.of([0, *self.terms.values()])
        if not dividends.is_rational:
            limits.SYMBOLIC_PLAYERS.enforce(self.n)
        entries = dividends.values[1:].tolist()
        small = dividends.values.dtype != object and sum(map(abs, entries)) < 2**63
        if not small:
            limits.TABLE_BYTES.enforce(max(map(sys.getsizeof, entries)) << self.n)
        values = np.zeros(1 << self.n, dtype=np.int64 if small else object)
        values[list(self.terms)] = entries
        transform(values, np.add)
        return Dense(values, dividends.denominator)

    def plus(self, other: Representation) -> Representation:
        if isinstance(other, Sparse):
            return Sparse.of(self.n, [*self.terms.items(), *other.terms.items()])
        return super().plus(other)

    def times(self, factor: Worth) -> "Sparse":
        return Sparse.of(self.n, ((carrier, factor * d) for carrier, d in self.terms.items()))

    def face(self, present: int, absent: int) -> "Sparse":
        n, terms = self.n, [(c, d) for c, d in self.terms.items() if not c & absent]
        for k in sorted(bits(present | absent), reverse=True):
            n, terms = n - 1, [(_without_bit(c, 1 << k), d) for c, d in terms]
        return Sparse.of(n, terms) if present else Sparse(n, dict(terms))

    def marginals(self, bit: int) -> "Sparse":
        terms = {_without_bit(c, bit): d for c, d in self.terms.items() if c & bit}
        return Sparse(self.n - 1, terms)

    def moved(self, positions: Sequence[int]) -> "Sparse":
        return Sparse(
            self.n, {sum(1 << positions[k] for k in bits(c)): d for c, d in self.terms.items()}
        )

    def size_weighted(self, inside: Sequence[Worth], outside: Sequence[Worth]) -> list[Worth]:
        common = lcm(*(weight.denominator for weight in (*inside, *outside)))
        within, without = ([int(w * common) for w in weights] for weights in (inside, outside))

        @cache
        def on_unanimity(size: int) -> tuple[Fraction, Fraction]:
            """The payoffs of a member and of an outsider when the carrier has this size."""
            free = self.n - size
            member = _binomial_sum(free, within[size:])
            outsider = _binomial_sum(free - 1, within[size + 1 :])
            outsider += _binomial_sum(free - 1, without[size:])
            return Fraction(member, common), Fraction(outsider, common)

        shared: Worth = Fraction(0)
        payoffs: list[Worth] = [Fraction(0)] * self.n
        for carrier, dividend in self.terms.items():
            if carrier:
                member, outsider = on_unanimity(carrier.bit_count())
                shared += outsider * dividend
                extra = (member - outsider) * dividend
                for k in bits(carrier):
                    payoffs[k] += extra
        return [payoff + shared for payoff in payoffs]


def _without_bit(mask: int, bit: int) -> int:
    """The mask once this player has left the game, and the later players have moved down."""
    earlier = bit - 1
    return (mask & earlier) | ((mask >> 1) & ~earlier)


def _binomial_sum(m: int, weights: Sequence[int]) -> int:
    """Σ C(m, k)·weights[k]."""
    total, ways = 0, 1
    for k in range(m + 1):
        total += ways * weights[k]
        ways = ways * (m - k) // (k + 1)
    return total
