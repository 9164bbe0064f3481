"""Drawings as TikZ."""

from typing import assert_never

from shapley.document.drawing import Box, Drawing, Label, Line, Shape
from shapley.document.tex import escape

_POINTS = 0.6  # To a pixel, so that a figure's text is about as large as the page's.
_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}


def render(drawing: Drawing) -> str:
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={_POINTS}pt, y=-{_POINTS}pt, inner sep=0pt, font=\sffamily]",
            rf"\useasboundingbox (0,0) rectangle ({drawing.width:.1f},{drawing.height:.1f});",
            *map(_shape, drawing.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _shape(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, fill, stroke, radius):
            style = f"fill={fill}, draw={stroke}, rounded corners={radius * _POINTS:.1f}pt"
            return rf"\path[{style}] ({x:.1f},{y:.1f}) rectangle +({width:.1f},{height:.1f});"
        case Line(x1, y1, x2, y2, stroke, thickness):
            style = f"{stroke}, line width={thickness * _POINTS:.1f}pt"
            return rf"\draw[{style}] ({x1:.1f},{y1:.1f}) -- ({x2:.1f},{y2:.1f});"
        case Label(x, y, text, align, colour, size, bold):
            font = rf"\fontsize{{{size * _POINTS:.1f}}}{{0}}\selectfont"
            font += r"\bfseries" if bold else ""
            style = f"anchor={_ANCHORS[align]}, text={colour}"
            return rf"\node[{style}] at ({x:.1f},{y:.1f}) {{{font} {escape(text)}}};"
    assert_never(shape)
