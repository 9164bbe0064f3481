"""A result explains itself once, as a document. One renderer each makes text, HTML and LaTeX."""

from shapley.document.model import (
    Block,
    Bullets,
    Code,
    Document,
    Explained,
    Inline,
    Link,
    Mark,
    Paragraph,
    Section,
    Table,
    Tone,
    Waterfall,
    counted,
)

__all__ = [
    "Block",
    "Bullets",
    "Code",
    "Document",
    "Explained",
    "Inline",
    "Link",
    "Mark",
    "Paragraph",
    "Section",
    "Table",
    "Tone",
    "Waterfall",
    "counted",
]
