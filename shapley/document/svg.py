"""Drawings as SVG."""

from html import escape
from typing import assert_never

from shapley.document.drawing import PALETTE, Box, Drawing, Label, Line, Shape

_FONTS = "Lato, 'Segoe UI', 'Helvetica Neue', Roboto, Arial, sans-serif"
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def render(drawing: Drawing) -> str:
    """One element that serves both inside a page and as a file."""
    width, height = round(drawing.width), round(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" role="img" '
        f'aria-label="{escape(drawing.description)}">{"".join(map(_shape, drawing.shapes))}</svg>'
    )


def _shape(shape: Shape) -> str:
    match shape:
        case Box(x, y, width, height, fill, stroke, radius):
            return (
                f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
                f'rx="{radius}" fill="#{PALETTE[fill]}" stroke="#{PALETTE[stroke]}"/>'
            )
        case Line(x1, y1, x2, y2, stroke, thickness):
            return (
                f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#{PALETTE[stroke]}" '
                f'stroke-width="{thickness}"/>'
            )
        case Label(x, y, text, align, colour, size, bold):
            weight = ' font-weight="bold"' if bold else ""
            return (
                f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{_ANCHORS[align]}" font-size="{size}" '
                f'fill="#{PALETTE[colour]}"{weight}>{escape(text)}</text>'
            )
    assert_never(shape)
