"""The parts of a document. A plain string is always text, and every renderer escapes it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from shapley.document.formula import Formula

Tone: TypeAlias = Literal["strong", "good", "bad", "unsure", "quiet"]


class Mark(NamedTuple):
    """Text that stands out."""

    text: str
    tone: Tone = "strong"


class Link(NamedTuple):
    """A reference to the section with this anchor."""

    content: "Inline"
    anchor: str


Inline: TypeAlias = "str | Formula | Mark | Link | list[Inline]"


class Paragraph(NamedTuple):
    content: Inline


class Bullets(NamedTuple):
    items: Sequence[Inline]


class Code(NamedTuple):
    text: str


class Table(NamedTuple):
    """`align` has one letter a column: l, c or r. Columns past its end repeat the last."""

    header: Sequence[Inline]
    rows: Sequence[Sequence[Inline]]
    align: str = "l"
    footer: Sequence[Inline] = ()


class Waterfall(NamedTuple):
    """A figure that climbs from the baseline by one payoff at a time."""

    baseline: Fraction
    steps: Sequence[tuple[str, Fraction]]


class Section(NamedTuple):
    """A titled part. Pages fold a `detail` section away, and the terminal leaves it out."""

    title: Inline
    blocks: Sequence["Block"]
    anchor: str = ""
    detail: bool = False


Block: TypeAlias = Paragraph | Bullets | Code | Table | Waterfall | Section


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]

    def text(self, *, colour: bool = False) -> str:
        from shapley.document import terminal

        return terminal.render(self, colour=colour)

    def html(self, *, standalone: bool = True) -> str:
        """A whole page that works offline, or a fragment for a notebook."""
        from shapley.document import html

        return html.render(self, standalone=standalone)

    def latex(self) -> str:
        from shapley.document import latex

        return latex.render(self)


class Explained:
    """A result that has a document, and so prints itself and displays itself in Jupyter."""

    def document(self) -> Document:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.document().text()

    def _repr_html_(self) -> str:
        return self.document().html(standalone=False)


def counted(count: int, noun: str) -> str:
    """ "1 player", "2 players"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
