"""`shapley dividends`."""

import click

from shapley.commands.common import load_game, progress, reporting
from shapley.decomposition import Dividends


@click.command()
@click.argument("game")
@reporting
def dividends(game: str) -> Dividends:
    """Decompose GAME into unanimity games."""
    with progress():
        return Dividends(load_game(game))
