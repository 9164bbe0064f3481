"""`shapley value`."""

import click

from shapley import rules
from shapley.commands.common import load_game, progress, reporting
from shapley.errors import InputError, ShapleyError
from shapley.payoffs import Payoffs


@click.command()
@click.argument("game")
@click.option("--rule", default="shapley", show_default=True, help="A name, or file.py:name.")
@reporting
def value(game: str, rule: str) -> Payoffs:
    """Compute each player's exact payoff in GAME: a CSV or JSON file, or an example."""
    phi = rules.find(rule)
    with progress() as report:
        report(f"reading {game}")
        v = load_game(game)
        report(f"computing {rule}")
        try:
            return rules.pay(phi, v)
        except (ShapleyError, KeyboardInterrupt):
            raise
        except (
            BaseException
        ) as error:  # Even `sys.exit`: the exit code is not the rule's to choose.
            raise InputError(f"{rule} raised {type(error).__name__}: {error}") from error
