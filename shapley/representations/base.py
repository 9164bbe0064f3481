"""What every representation of worths can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import comb
from typing import TYPE_CHECKING

from shapley.kernels.size_sums import SizeSums
from shapley.numbers import Worth

if TYPE_CHECKING:
    from shapley.representations.dense import Dense


class Representation(ABC):
    """A function on the masks of n players. Operations go through the table unless overridden."""

    n: int

    @abstractmethod
    def at(self, mask: int) -> Worth: ...

    @property
    @abstractmethod
    def table(self) -> "Dense": ...

    def plus(self, other: "Representation") -> "Representation":
        return self.table.plus(other)

    def times(self, factor: Worth) -> "Representation":
        return self.table.times(factor)

    def face(self, present: int, absent: int) -> "Representation":
        """The game of the other players, when these are always present and those never."""
        return self.table.face(present, absent)

    def marginals(self, bit: int) -> "Representation":
        return self.face(bit, 0).plus(self.face(0, bit).times(-1))

    def moved(self, positions: Sequence[int]) -> "Representation":
        """The game in which the player at k has moved to `positions[k]`."""
        return self.table.moved(positions)

    def size_sums(self) -> SizeSums:
        return self.table.size_sums()

    def size_weighted(self, inside: Sequence[Worth], outside: Sequence[Worth]) -> list[Worth]:
        """For each i: Σ inside[|S|]·u(S) over S with i, + Σ outside[|S|]·u(S) over S without.

        Here u is the game less its baseline.
        """
        within, total, unit = self.size_sums()
        sizes = range(1, self.n + 1)
        on_ones = sum(
            inside[s] * comb(self.n - 1, s - 1) + outside[s] * comb(self.n - 1, s) for s in sizes
        )
        shared = sum(outside[s] * unit * total[s] for s in sizes) - on_ones * self.at(0)
        extra = {s: (inside[s] - outside[s]) * unit for s in sizes}
        return [sum(extra[s] * sums[s] for s in sizes) + shared for sums in within]
