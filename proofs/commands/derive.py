"""`shapley derive`."""

from pathlib import Path

import click

from proofs import derivation
from shapley.commands.common import OUTPUT_FILE, load_game, progress, reporting


@click.command()
@click.argument("game", required=False)
@click.option("--players", type=click.IntRange(1), help="Instead of GAME: all games of this size.")
@click.option("--certificate", type=OUTPUT_FILE, help="Save the proof for `shapley verify`.")
@reporting
def derive(
    game: str | None, players: int | None, certificate: Path | None
) -> derivation.Derivation:
    """Derive the payoffs of GAME from Young's three axioms, step by step."""
    with progress() as report:
        v = load_game(game) if game is not None else None
        result = derivation.derive(v, players=players, progress=report)
    if certificate:
        result.save(certificate)
    return result
