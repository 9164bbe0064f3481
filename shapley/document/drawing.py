"""Figures as plain shapes. Each is laid out once, and then drawn as SVG, TikZ or PNG.

Lengths are in pixels at natural size, and y grows downwards.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

Colour: TypeAlias = Literal["ink", "quiet", "rule", "paper", "tint", "gain", "loss", "blush"]

# Blue and orange stay apart under the common kinds of colour blindness.
PALETTE: dict[Colour, str] = {
    "ink": "1C2430",
    "quiet": "5B6675",
    "rule": "C3CAD4",
    "paper": "FFFFFF",
    "tint": "E6F0FA",
    "gain": "1A5FA8",
    "loss": "B9470F",
    "blush": "FDEEE4",
}
FONT_SIZE = 15


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: Colour
    stroke: Colour
    radius: float = 2


class Line(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    stroke: Colour
    thickness: float = 1


class Label(NamedTuple):
    """One line of text, with its baseline at y."""

    x: float
    y: float
    text: str
    align: Literal["left", "center", "right"] = "center"
    colour: Colour = "ink"
    size: float = FONT_SIZE
    bold: bool = False


Shape: TypeAlias = Box | Line | Label


class Drawing(NamedTuple):
    """Later shapes cover earlier ones. The description is for those who cannot see them."""

    width: float
    height: float
    shapes: Sequence[Shape]
    description: str
