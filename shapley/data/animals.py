"""A synthetic table of 1,000 animals whose conditional means, for row 1, are the lion game.

No animal was observed and no black box was run. `python -m shapley.data.animals` makes the file.
"""

from random import Random

from shapley import classic
from shapley.data import ANIMALS
from shapley.files import storage

_LION = ("golden", "round", "long")
_OTHERS = (("black", "brown", "grey", "white"), ("pointed", "floppy"), ("short", "absent"))

# How many animals resemble the lion in exactly the features of each mask. The numbers are chosen
# so that every group's mean score, which the game then forces, lies between 0 and 100.
_POPULATION = (550, 60, 275, 15, 70, 20, 5, 5)


def synthetic_animals() -> str:
    """The table, as CSV text."""
    random = Random(0).random  # The one method whose results Python promises never to change.

    def pick(count: int) -> int:
        return int(random() * count)

    def scores(total: int, count: int) -> list[int]:
        """Whole scores that start out even, and then trade points in pairs."""
        held = [(total + k) // count for k in range(count)]
        for _ in range(3 * count):
            giver, taker = pick(count), pick(count)
            points = min(pick(6), held[giver], 100 - held[taker])
            held[giver] -= points
            held[taker] += points
        return held

    rows = []
    for mask, total in _group_totals().items():
        for score in scores(total, _POPULATION[mask]):
            looks = [
                _LION[k] if mask >> k & 1 else others[pick(len(others))]
                for k, others in enumerate(_OTHERS)
            ]
            rows.append(",".join([*looks, str(score)]))
    lion, *rest = rows
    lines = ["colour,ears,whiskers,danger", lion, *sorted(rest, key=lambda _: random())]
    return "\n".join(lines) + "\n"


def _group_totals() -> dict[int, int]:
    """The total score of each group, from the lion's own group down."""
    worths = classic.lion().worths()
    totals: dict[int, int] = {}
    for mask in reversed(range(len(worths))):
        closer = [other for other in totals if other & mask == mask]
        rows = sum(_POPULATION[group] for group in (mask, *closer))
        totals[mask] = int(worths[mask] * rows) - sum(totals[group] for group in closer)
    return totals


if __name__ == "__main__":
    storage.write(ANIMALS, synthetic_animals())
