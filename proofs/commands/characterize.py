"""`shapley characterize`."""

from pathlib import Path

import click

import proofs
from proofs.commands import reasoning
from shapley.commands.common import Result, progress, reporting, timeout_option


@click.command()
@click.argument("axioms", nargs=-1, required=True, metavar="AXIOM...")
@reasoning.players_option
@reasoning.linear_option
@reasoning.certificate_option
@timeout_option
@reporting
def characterize(
    axioms: tuple[str, ...], players: int, linear: bool, certificate: Path | None, timeout: float
) -> Result:
    """Find which rules have these axioms: one, several or none.

    The answer is about games of N players. An AXIOM is a catalog name or file.py:name.
    """
    names = reasoning.axiom_names(axioms)
    with progress() as report:
        answer = proofs.characterize(
            names, players=players, linear=linear, timeout=timeout, progress=report
        )
    return reasoning.saving(answer, certificate)
