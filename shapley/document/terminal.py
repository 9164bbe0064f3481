"""Documents as terminal text."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import assert_never

from shapley.document import formula as f
from shapley.document.model import (
    Block,
    Bullets,
    Code,
    Document,
    Inline,
    Link,
    Mark,
    Paragraph,
    Section,
    Table,
    Waterfall,
)
from shapley.numbers import readable

WIDTH = 100
_STYLES = {"strong": "1", "good": "1;32", "bad": "1;31", "unsure": "1;33", "quiet": "2"}


def render(document: Document, *, colour: bool = False) -> str:
    return "\n".join(
        _Writer(colour).blocks([Section(document.title, document.blocks)], "", top=True)
    )


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def plain(content: Inline) -> str:
    """A line of a document without any styling."""
    return _Writer(colour=False).inline(content)


def _formula(formula: f.Formula) -> str:
    match formula:
        case f.Number(value):
            return readable(value)
        case f.Symbol(text) | f.Name(text) | f.Operator(text):
            return printable(text)
        case f.Subscript(base, below):
            return f"{_formula(base)}_{_formula(below)}"
        case f.Struck(term):
            return f"[{_formula(term)}]"
        case f.Expression(expression):
            return printable(str(expression))
        case f.Row(parts):
            texts = list(map(_formula, parts))
            text = "".join(texts[:1])
            for k, (before, after) in enumerate(pairwise(texts)):
                call = after == "(" and not isinstance(parts[k], f.Operator | f.Number)
                tight = call or before in ("(", "|") or after in (")", ",", "|")
                text += after if tight or (k == 0 and before == "−") else f" {after}"
            return text
    assert_never(formula)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


class _Writer:
    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def styled(self, text: str, tone: str) -> str:
        return f"\x1b[{_STYLES[tone]}m{text}\x1b[0m" if self.colour else text

    def inline(self, content: Inline) -> str:
        match content:
            case str():
                return printable(content)
            case list():
                return "".join(map(self.inline, content))
            case Mark(text, tone):
                return self.styled(printable(text), tone)
            case Link(inner, _):
                return self.inline(inner)
        return _formula(content)

    def blocks(self, blocks: Sequence[Block], indent: str, top: bool = False) -> Iterator[str]:
        parts = [lines for block in blocks if (lines := list(self.block(block, indent, top)))]
        for k, lines in enumerate(parts):
            yield from [""] * (k > 0) + lines

    def block(self, block: Block, indent: str, top: bool) -> Iterator[str]:
        match block:
            case Paragraph(content):
                yield from self.wrapped(content, indent, indent)
            case Bullets(items):
                for item in items:
                    yield from self.wrapped(item, indent + "- ", indent + "  ")
            case Code(text):
                yield from (f"{indent}    {printable(line)}".rstrip() for line in text.splitlines())
            case Table():
                yield from (f"{indent}  {line}".rstrip() for line in self.table(block))
            case Section(title, blocks, _, detail) if not detail:
                yield indent + self.styled(self.inline(title), "strong")
                yield from [""] * top
                yield from self.blocks(blocks, indent if top else indent + "  ")
            case Section() | Waterfall():
                pass  # Details and figures are for pages; the tables beside them have the numbers.

    def wrapped(self, content: Inline, first: str, rest: str) -> list[str]:
        return textwrap.wrap(
            self.inline(content),
            WIDTH,
            initial_indent=first,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        )

    def table(self, table: Table) -> Iterator[str]:
        rows = [table.header, *table.rows, *([table.footer] if table.footer else [])]
        sizes = [[_width(plain(cell)) for cell in row] for row in rows]
        widths = [max(column) for column in zip(*sizes, strict=True)]
        rule = self.styled("  ".join("─" * width for width in widths), "quiet")
        aligns = table.align.ljust(len(widths), table.align[-1])
        for k, row in enumerate(rows):
            if k == 1 or (table.footer and k == len(rows) - 1):
                yield rule
            cells = []
            for cell, size, width, align in zip(row, sizes[k], widths, aligns, strict=False):
                left = {"l": 0, "c": (width - size) // 2, "r": width - size}[align]
                cells.append(" " * left + self.inline(cell) + " " * (width - size - left))
            yield "  ".join(cells)
