"""One row of a table, explained."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Context
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from shapley import rules
from shapley.document import (
    Block,
    Bullets,
    Document,
    Explained,
    Inline,
    Paragraph,
    Section,
    Table,
    Waterfall,
    counted,
)
from shapley.document.formula import coalition, number
from shapley.document.games import left_out
from shapley.files.json_game import game_to_json
from shapley.game import Game
from shapley.kernels.limbs import Array
from shapley.numbers import Worth, exact_text, readable
from shapley.payoffs import Payoffs
from shapley.players import Members, size_order

_SHOWN = 32
_FEATURES_IN_JSON = 12


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Explained):
    """What `explain` finds: the game of conditional means for one row, and its Shapley value.

    Attributes:
        game: The features are its players.
        counts: For each coalition in binary order, how many rows its mean is taken over.
        row: The row that is explained, counted from 1.
        instance: That row's value, or its bin, for each feature.
        output: That row's own output, from the column `output_name`.
        source: The name of the table's file, if it came from one.
        notes: What was left out of the table, merged, or read as empty.
    """

    game: Game
    counts: Array
    row: int
    instance: Mapping[Any, str]
    output_name: str
    output: Worth
    source: str
    notes: Sequence[str]

    @cached_property
    def payoffs(self) -> Payoffs:
        """The Shapley value of the game."""
        return rules.shapley(self.game)

    @property
    def baseline(self) -> Worth:
        """The mean output of all rows."""
        return self.game.baseline

    @property
    def mean(self) -> Worth:
        """What the payoffs explain: the mean output of the rows with all of this row's features."""
        return self.game(self.game.players)

    @property
    def remainder(self) -> Worth:
        """The part of the row's own output that its features cannot account for."""
        return self.output - self.mean

    @property
    def waterfall(self) -> Waterfall:
        """The payoffs as a figure, which `shapley.document.plots.save` can write."""
        steps = [(f"{i} = {self.instance[i]}", x) for i, x in self.payoffs.items()]
        return Waterfall(self.baseline, steps)

    def support(self, features: Members) -> int:
        """How many rows agree with this one on `features`.

        >>> from shapley.data import ANIMALS, explain
        >>> explain(ANIMALS, "danger", row=1).support(["colour"])
        100
        """
        return int(self.counts[self.game.roster.mask(features)])

    def __repr__(self) -> str:
        return f"<Explanation of row {self.row}: {self.payoffs!r}>"

    def to_json(self) -> dict[str, Any]:
        roster = self.game.roster
        data = self.payoffs.to_json() | {
            "row": self.row,
            "features": {str(name): value for name, value in self.instance.items()},
            "output": exact_text(self.output),
            "mean": exact_text(self.mean),
            "remainder": exact_text(self.remainder),
            "rows": self.support(()),
            "notes": list(self.notes),
        }
        if len(roster) <= _FEATURES_IN_JSON:
            data["support"] = {roster.name(m): int(self.counts[m]) for m in size_order(len(roster))}
            data["game"] = game_to_json(self.game)
        return data

    def document(self) -> Document:
        source = f" of {self.source}" if self.source else ""
        blocks: list[Block] = [
            Section("The game of conditional means", self._game()),
            Section("Its Shapley value", self._value()),
        ]
        if notes := [*self._thin_support(), *self.notes]:
            blocks.append(Section("Notes", [Bullets(notes)]))
        return Document(f"{self.output_name} in row {self.row}{source}", blocks)

    def _game(self) -> list[Block]:
        roster = self.game.roster
        masks = dict.fromkeys([*islice(size_order(len(roster)), _SHOWN - 1), roster.everyone])
        rows: list[list[Inline]] = [
            [
                coalition(members) if len(members := roster.members(mask)) <= 5 else "all features",
                f"{self.counts[mask]:,}",
                _figure(self.game(members)),
            ]
            for mask in masks
        ]
        return [
            Paragraph(
                f"A coalition is worth the mean {self.output_name} of the rows that agree with "
                f"row {self.row} on its features."
            ),
            Table(["coalition", "rows", "mean"], rows, align="lr"),
            *left_out(len(self.counts) - len(masks), "coalitions"),
        ]

    def _value(self) -> list[Block]:
        rows: list[list[Inline]] = [["(baseline)", "", _figure(self.baseline)]]
        rows += [[str(i), self.instance[i], _figure(x)] for i, x in self.payoffs.items()]
        footer: list[Inline] = ["total", "", _figure(self.mean)]
        blocks: list[Block] = [Table(["feature", "value", "payoff"], rows, "llr", footer)]
        if (alike := self.support(self.game.players)) > 1:
            sentence: list[Inline] = [
                f"The total is the mean of the {alike:,} rows with these features. "
                f"The row's own {self.output_name} is ",
                _figure(self.output),
                ", which leaves a remainder of ",
                _figure(self.remainder),
                ".",
            ]
            blocks.append(Paragraph(sentence))
        return [*blocks, self.waterfall]

    def _thin_support(self) -> list[str]:
        """That N alone rests on one row is usual: it is so in any table without repeats."""
        lonely = int(np.count_nonzero(self.counts == 1))
        if lonely < 2:
            return []
        return [
            f"{counted(lonely, 'coalition')} of {len(self.counts):,} rest on this row alone. "
            "Fewer features or wider bins give firmer means."
        ]


def _figure(value: Worth) -> Inline:
    """Means are compared at a glance, which 3549/227 and 1547/66 do not allow."""
    if not 12 < value.denominator < 10_000 or "/" not in readable(value):
        return number(value)
    decimal = Context(prec=6).divide(value.numerator, value.denominator)
    return f"{'' if decimal == value else '≈'}{decimal:g}"
