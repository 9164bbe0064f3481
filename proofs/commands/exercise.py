"""`shapley exercise`."""

import click

from proofs.teaching import exercise as sheets
from shapley.commands.common import Result, reporting


@click.command()
@click.option("--players", default=3, show_default=True, help="From 2 to 5.")
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same sheet.")
@click.option("--solution", is_flag=True, help="Give the worked solution instead of the sheet.")
@reporting
def exercise(players: int, seed: int, solution: bool) -> Result:
    """Make a problem sheet with whole-number answers, or its worked solution."""
    sheet = sheets.exercise(players, seed)
    return sheet.solution() if solution else sheet
