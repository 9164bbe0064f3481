"""Drawings as PNG. Only this module needs matplotlib."""

import io
from typing import assert_never

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from shapley.document.drawing import PALETTE, Box, Drawing, Label, Line, Shape

_MARGIN = 12
_PIXELS = 3  # Of the image, to each of the drawing: sharp on a projector and in print.


def render(drawing: Drawing) -> bytes:
    right, bottom = drawing.width + _MARGIN, drawing.height + _MARGIN
    # Names are not markup, whatever the user's own settings say.
    with rc_context({"text.usetex": False, "text.parse_math": False}):
        # At 72 units to the inch, a unit of the drawing is one of matplotlib's points.
        canvas = Figure(((right + _MARGIN) / 72, (bottom + _MARGIN) / 72))
        axes = canvas.add_axes((0, 0, 1, 1), xlim=(-_MARGIN, right), ylim=(bottom, -_MARGIN))
        axes.set_axis_off()
        for layer, shape in enumerate(drawing.shapes):
            _add(axes, shape, layer)
        image = io.BytesIO()
        canvas.savefig(image, format="png", dpi=72 * _PIXELS, facecolor="white")
    return image.getvalue()


def _add(axes: Axes, shape: Shape, layer: int) -> None:
    match shape:
        case Box(x, y, width, height, fill, stroke, radius):
            box = FancyBboxPatch((x, y), width, height, f"round,pad=0,rounding_size={radius}")
            box.set(facecolor=f"#{PALETTE[fill]}", edgecolor=f"#{PALETTE[stroke]}", zorder=layer)
            axes.add_patch(box)
        case Line(x1, y1, x2, y2, stroke, thickness):
            axes.plot([x1, x2], [y1, y2], f"#{PALETTE[stroke]}", lw=thickness, zorder=layer)
        case Label(x, y, text, align, colour, size, bold):
            label = axes.text(x, y, text, ha=align, color=f"#{PALETTE[colour]}", zorder=layer)
            # Matplotlib's own font runs wider than those of browsers.
            label.set(fontsize=0.9 * size, fontweight="bold" if bold else "normal")
            label.set_fontfamily(_fonts(set(text)))
        case _:
            assert_never(shape)


def _fonts(characters: set[str]) -> list[str]:
    """Matplotlib's own font, then installed ones for the characters that it lacks."""
    own, chosen = "DejaVu Sans", []
    upright = (
        entry
        for entry in font_manager.fontManager.ttflist
        if (entry.style, entry.weight) == ("normal", 400) and "Last Resort" not in entry.name
    )
    for entry in sorted(upright, key=lambda entry: (entry.name != own, entry.name)):
        font = font_manager.get_font(entry.fname)
        if drawn := {c for c in characters if font.get_char_index(ord(c))}:
            chosen.append(entry.name)
            if not (characters := characters - drawn):
                break
    return chosen or [own]
