"""What the commands that reason about sets of axioms share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from shapley.commands.outputs import OutputFile
from shapley.document.text import printable

if TYPE_CHECKING:
    from proofs.reasoning.reports.answer import Answer

A = TypeVar("A", bound="Answer")

players_option = click.option(
    "--players",
    type=click.IntRange(1),
    default=4,
    show_default=True,
    metavar="N",
    help="The axioms bind games of up to N players.",
)
linear_option = click.option("--linear", is_flag=True, help="Ask about linear rules only.")
certificate_option = click.option(
    "--certificate", type=OutputFile(), help="Save the proof for `shapley verify`."
)


def axiom_names(words: Iterable[str]) -> list[str]:
    """Names may also be joined by commas."""
    return [name.strip() for word in words for name in word.split(",") if name.strip()]


def saving(answer: A, certificate: Path | None) -> A:
    if certificate and answer.certificate:
        answer.save(certificate)
    elif certificate:
        why = f"{answer.status}{answer.among} comes without a certificate"
        click.echo(printable(f"{certificate} was not written: {why}"), err=True)
    return answer
