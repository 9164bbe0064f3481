"""How long work reports on itself. The library only calls back; the commands draw."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str], None]
"""Receives a short line on what is being done now."""


def silent(message: str) -> None:
    """The default: nobody is listening."""
