"""The `shapley` program. It loads only the command that was asked for."""

import signal
import sys
import threading
from importlib.metadata import EntryPoints, distribution
from typing import NoReturn

import click

from shapley.document.terminal import printable
from shapley.errors import ShapleyError

DISTRIBUTION = "shapley-axioms"
BAD_INPUT, INTERRUPTED = 2, 130


def _commands() -> EntryPoints:
    return distribution(DISTRIBUTION).entry_points.select(group="shapley.commands")


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_commands().names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((entry.load() for entry in _commands().select(name=cmd_name)), None)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name=DISTRIBUTION)
def program() -> None:
    """Compute the Shapley value exactly, and prove or refute claims about it.

    \b
    Exit codes: 0 proved or done, 1 refuted or failed, 2 bad input, 3 not settled.
    Start with: shapley value lion
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and return its exit code."""
    try:
        return program.main(arguments, "shapley", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return BAD_INPUT
    except (ShapleyError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"error: {printable(' '.join(message.split()))}", err=True)
        return BAD_INPUT
    except MemoryError:
        click.echo("error: this input needs more memory than there is", err=True)
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED


def _keep_interrupts(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a destructor, and z3 runs many of those."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


def main() -> NoReturn:
    sys.unraisablehook = _keep_interrupts
    sys.exit(run())
