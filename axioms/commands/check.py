"""`shapley check`."""

from typing import Unpack

import click

from axioms.commands.options import scope_options
from axioms.verification import checking
from axioms.verification.deciding import DEFAULT_PLAYERS
from axioms.verification.verdict import Verdicts
from shapley.commands.common import progress, reporting


@click.command()
@click.argument("rule")
@click.argument("axioms", nargs=-1)
@scope_options(DEFAULT_PLAYERS)
@reporting
def check(rule: str, axioms: tuple[str, ...], **scope: Unpack[checking.Scope]) -> Verdicts:
    """Prove that RULE has the AXIOMS, or show the smallest counterexample.

    Each is a name from `shapley list`, or file.py:name. The default axioms are Young's three.
    """
    with progress() as report:
        return checking.check(rule, axioms, progress=report, **scope)
