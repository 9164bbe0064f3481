"""The geometry of a waterfall."""

from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from shapley.document.drawing import FONT_SIZE, Box, Colour, Drawing, Label, Line, Shape
from shapley.document.model import Waterfall
from shapley.document.text import brief, ems, printable, shortened

MOST_BARS = 20
_ROW, _BAR, _TRACK, _GAP = 32, 22, 320, 12


class Bar(NamedTuple):
    """One row. It runs from `start` to `end`, on an axis from 0 to 1."""

    name: str
    amount: str
    kind: Literal["level", "gain", "loss"]
    start: float
    end: float

    @property
    def left(self) -> float:
        return min(self.start, self.end)

    @property
    def right(self) -> float:
        return max(self.start, self.end)


def bars(figure: Waterfall) -> list[Bar]:
    """The baseline, the payoffs and the total. Scaling is exact, so no number is too large."""
    steps = _largest(figure)
    levels = list(accumulate((amount for _, amount in steps), initial=figure.baseline))
    low, high = min(levels), max(levels)
    # A distant zero would squeeze the payoffs to nothing, so then the levels are mere ticks.
    bottom, top = min(low, Fraction(0)), max(high, Fraction(0))
    if from_zero := top - bottom <= 4 * (high - low) or low == high:
        low, high = bottom, top

    def place(x: Fraction | int) -> float:
        return float((x - low) / (high - low or 1))

    def level(name: str, x: Fraction) -> Bar:
        return Bar(name, brief(x), "level", place(0 if from_zero else x), place(x))

    climbs = [
        Bar(name, signed(amount), "loss" if amount < 0 else "gain", place(start), place(end))
        for (name, amount), (start, end) in zip(steps, pairwise(levels), strict=True)
    ]
    return [level("(baseline)", levels[0]), *climbs, level("total", levels[-1])]


def signed(amount: Fraction) -> str:
    text = brief(amount)
    return f"+{text}".replace("+≈", "≈+") if amount > 0 else text


def _largest(figure: Waterfall) -> list[tuple[str, Fraction]]:
    """The payoffs in their order, with the smallest of very many gathered into one."""
    steps = [(str(name), amount) for name, amount in figure.steps]
    if len(steps) <= MOST_BARS:
        return steps
    ranked = sorted(range(len(steps)), key=lambda k: -abs(steps[k][1]))
    kept, rest = sorted(ranked[: MOST_BARS - 1]), ranked[MOST_BARS - 1 :]
    others = f"({len(rest):,} others)", sum((steps[k][1] for k in rest), Fraction(0))
    return [*(steps[k] for k in kept), others]


def layout(figure: Waterfall) -> Drawing:
    rows = bars(figure)
    names = [shortened(printable(bar.name), 26) for bar in rows]
    origin = FONT_SIZE * 1.1 * max(map(ems, names)) + _GAP
    width = origin + _TRACK + _GAP + FONT_SIZE * 1.1 * max(ems(bar.amount) for bar in rows)
    shapes: list[Shape] = []
    for k, (bar, name) in enumerate(zip(rows, names, strict=True)):
        top = k * _ROW + (_ROW - _BAR) / 2
        left, right, end = (origin + _TRACK * x for x in (bar.left, bar.right, bar.end))
        colour: Colour = "quiet" if bar.kind == "level" else bar.kind
        if k + 1 < len(rows):
            shapes.append(Line(end, top + _BAR, end, top + _ROW, "quiet"))
        shapes += [
            Label(origin - _GAP, top + 16, name, "right", bold=k + 1 == len(rows)),
            Box(left, top, max(right - left, 1), _BAR, colour, colour, radius=0),
            Label(right + 8, top + 16, bar.amount, "left", colour, bold=True),
        ]
    told = ", ".join(f"{name} {bar.amount}" for bar, name in zip(rows, names, strict=True))
    return Drawing(width, _ROW * len(rows), shapes, f"Waterfall: {told}.")
