"""A result explains itself once, as a document. One renderer each makes text, HTML and LaTeX."""

from shapley.document.document import Document
from shapley.document.model import (
    Blank,
    Block,
    Bullets,
    Code,
    Columns,
    Equation,
    Figure,
    Inline,
    Lattice,
    Link,
    Mark,
    Node,
    Note,
    Paragraph,
    Section,
    Steps,
    Table,
    Tone,
    Waterfall,
    joined,
)
from shapley.explained import Explained
from shapley.wording import counted

__all__ = [
    "Blank",
    "Block",
    "Bullets",
    "Code",
    "Columns",
    "Document",
    "Equation",
    "Explained",
    "Figure",
    "Inline",
    "Lattice",
    "Link",
    "Mark",
    "Node",
    "Note",
    "Paragraph",
    "Section",
    "Steps",
    "Table",
    "Tone",
    "Waterfall",
    "counted",
    "joined",
]
