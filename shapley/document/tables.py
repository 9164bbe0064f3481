"""The shape of a table, judged once for pages and for paper."""

from shapley.document.model import Table
from shapley.document.terminal import plain
from shapley.document.text import ems

PAGE = 48.0
"""The width of a line of text, in ems."""


def alignment(table: Table) -> str:
    """One letter for every column."""
    return table.align.ljust(len(table.header), table.align[-1])[: len(table.header)]


def body_widths(table: Table) -> list[float]:
    """How many ems each column needs for what is under its header."""
    rows = [*table.rows, *([table.footer] if table.footer else [])]
    columns = range(len(table.header))
    return [max((ems(plain(row[k])) for row in rows), default=0) for k in columns]


def turned_headers(table: Table) -> list[bool]:
    """Which headers run upwards: those over narrow columns, if the table is too wide otherwise."""
    pairs = list(zip((ems(plain(cell)) for cell in table.header), body_widths(table), strict=True))
    crowded = len(pairs) > 5 and sum(max(pair) + 1 for pair in pairs) > PAGE
    return [crowded and k > 0 and body < 7 and head > 2 for k, (head, body) in enumerate(pairs)]
