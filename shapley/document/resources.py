"""The style sheet, the script and the preamble, which ship as files of the package."""

from functools import cache
from importlib.resources import files


@cache
def asset(name: str) -> str:
    return (files("shapley.document") / "assets" / name).read_text(encoding="utf-8")
