"""Make tutorial.ipynb from docs/tutorial.md. Run this after editing the page."""

import doctest
import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import v4

NOTEBOOK = Path(__file__).with_name("tutorial.ipynb")
PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"
_BLANK_LINES_AFTER = {"from": "\n", "def": "\n\n"}


def code_cells(session: str) -> Iterator[str]:
    """A cell ends with each example that has output, since Jupyter shows only the last value."""
    source = ""
    for example in doctest.DocTestParser().get_examples(session):
        source += example.source + _BLANK_LINES_AFTER.get(example.source.split()[0], "")
        if example.want:
            yield source.strip()
            source = ""
    if source:
        yield source.strip()


def notebook(page: str) -> nbformat.NotebookNode:
    cells = []
    for k, part in enumerate(re.split(r"```pycon\n(.*?)```", page, flags=re.DOTALL)):
        if k % 2:
            cells += map(v4.new_code_cell, code_cells(part))
        elif text := part.strip():
            cells.append(v4.new_markdown_cell(re.sub(r"\((\w[\w-]*\.md)\)", r"(../docs/\1)", text)))
    for k, cell in enumerate(cells):
        cell.id = f"cell-{k}"  # Random by default, which would change the file on every run.
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


if __name__ == "__main__":
    nbformat.write(notebook(PAGE.read_text(encoding="utf-8")), NOTEBOOK)
