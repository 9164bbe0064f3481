"""`shapley characterize`."""

from pathlib import Path

import click

import proofs
from proofs.commands import reasoning
from shapley.commands.common import Result, progress, reporting, timeout_option


@click.command()
@click.argument("axioms", nargs=-1, required=True, metavar="AXIOM...")
@reasoning.players_option
@click.option(
    "--universe",
    type=click.IntRange(1),
    metavar="M",
    help="Let the axioms bind games among M players.  [default: N, or N + 1 if that may matter]",
)
@reasoning.linear_option
@reasoning.certificate_option
@timeout_option
@reporting
def characterize(
    axioms: tuple[str, ...],
    players: int,
    universe: int | None,
    linear: bool,
    certificate: Path | None,
    timeout: float,
) -> Result:
    """Find which rules have these axioms: one, several or none.

    The answer is about games of N players. An AXIOM is a catalog name or file.py:name.
    """
    names = reasoning.axiom_names(axioms)
    with progress() as report:
        answer = proofs.characterize(
            names,
            players=players,
            universe=universe,
            linear=linear,
            timeout=timeout,
            progress=report,
        )
    return reasoning.saving(answer, certificate)
