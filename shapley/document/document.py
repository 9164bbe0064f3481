"""A whole document. Each renderer is imported on use, so that a command loads only its own."""

from collections.abc import Sequence
from typing import NamedTuple

from shapley.document.model import Block


class Document(NamedTuple):
    """A title and a list of blocks, which can be written as text, as HTML or as LaTeX.

    >>> from shapley.document import Paragraph
    >>> print(Document("Week 5", [Paragraph("Read about the lion.")]).text())
    Week 5
    <BLANKLINE>
    Read about the lion.
    """

    title: str
    blocks: Sequence[Block]

    def text(self, *, colour: bool = False) -> str:
        """Text for a terminal, with escape codes if `colour` is set."""
        from shapley.document import terminal

        return terminal.render(self.title, self.blocks, colour=colour)

    def html(self, *, standalone: bool = True) -> str:
        """A whole page that works offline or, if not `standalone`, a fragment for a notebook."""
        from shapley.document import html

        return html.render(self.title, self.blocks, standalone=standalone)

    def latex(self) -> str:
        """A whole file for pdfLaTeX."""
        from shapley.document import latex

        return latex.render(self.title, self.blocks)

    def _repr_html_(self) -> str:
        return self.html(standalone=False)
