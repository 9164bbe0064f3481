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


def format_of(path: str | PathLike[str]) -> str:
    """The ending of an image file, if that format can be written."""
    if (ending := Path(path).suffix.lower()) not in (".svg", ".png"):
        raise InputError("a plot's name must end in .svg or .png")
    if ending == ".png":
        require("matplotlib", extra="plot")
    return ending


def save(figure: Figure, path: str | PathLike[str]) -> None:
    """Write a figure to an image file.

    Args:
        figure: A `Waterfall` or a `Lattice`.
        path: Ends in .svg, or in .png if the `plot` extra is installed.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save(Waterfall(20, [("colour", 30), ("ears", -5)]), f"{folder}/lion.svg")
    """
    with storage.about(path):
        ending = format_of(path)
    drawing = draw(figure)
    if ending == ".svg":
        storage.write(path, svg.render(drawing) + "\n")
    else:
        from shapley.document import png

        storage.write(path, png.render(drawing))
