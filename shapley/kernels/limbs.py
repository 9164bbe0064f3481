"""Cutting machine numbers into short whole numbers, whose sums cannot round or overflow."""

import math
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BLOCK = 1 << 15
"""Entries handled at a time, so that every intermediate array stays in the cache."""

_SMALLEST_EXPONENT = -1074


def limbs(values: Array, width: int, anchor: int = 8) -> Iterator[tuple[int, Array]]:
    """Pairs (e, limb) with `values == Σ limb · 2^e`, each limb whole and at most 2^width in size.

    Exponents lie on one grid for all blocks of a table, so their limbs can be added up.
    For floats it passes through `anchor`: numbers just below 2^anchor fill their first limb.
    """
    largest = max(values.max().item(), -values.min().item())
    if values.dtype.kind == "i":
        top = max(largest.bit_length() - 1, 0) // width * width
        for exponent in range(0, top, width):
            yield exponent, (values >> exponent) & ((1 << width) - 1)
        yield top, values >> top if top else values
        return
    exponent = (math.frexp(largest)[1] - 1 - anchor) // width * width + anchor
    while largest:
        exponent = max(exponent, _SMALLEST_EXPONENT)
        unit = math.ldexp(1.0, exponent)
        limb = values / unit  # Exact: the unit is a power of two.
        np.trunc(limb, out=limb)
        yield exponent, limb
        rest = limb * unit
        values = np.subtract(values, rest, out=rest)
        largest = (values != 0).any()
        exponent -= width
