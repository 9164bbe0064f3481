"""Figures as drawings, and as image files."""

from os import PathLike
from pathlib import Path

from shapley.document import lattice, svg, waterfall
from shapley.document.drawing import Drawing
from shapley.document.model import Figure, Waterfall
from shapley.errors import InputError, require
from shapley.files import storage


def draw(figure: Figure) -> Drawing:
    return waterfall.layout(figure) if isinstance(figure, Waterfall) else lattice.layout(figure)


def save(figure: Figure, path: str | PathLike[str]) -> None:
    """Write a figure as SVG or PNG, by the file's ending."""
    ending = Path(path).suffix.lower()
    if ending not in (".svg", ".png"):
        raise InputError(f"{path}: a plot's name must end in .svg or .png")
    drawing = draw(figure)
    if ending == ".svg":
        storage.write(path, svg.render(drawing) + "\n")
    else:
        require("matplotlib", extra="plot")
        from shapley.document import png

        storage.write(path, png.render(drawing))
