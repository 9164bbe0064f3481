"""`shapley audit`."""

from typing import Any

import click

from axioms import testing
from shapley.commands.common import progress, reporting


@click.command()
@click.argument("implementation", metavar="RULE")
@click.option(
    "--players",
    "max_players",
    type=click.IntRange(1),
    metavar="N",
    help="The most players that it takes.  [default: as many as it can]",
)
@click.option("--sampled", is_flag=True, default=None, help="It is random: test for bias.")
@click.option("--rule", metavar="RULE", help="The rule that it should equal.  [default: shapley]")
@click.option("--domain", help="The games that it takes: a name, or file.py:name.")
@click.option(
    "--baseline/--no-baseline", default=None, help="Whether it takes games with v(∅) ≠ 0."
)
@click.option(
    "--known-failure", "known_failures", multiple=True, metavar="CHECK", help="It must fail this."
)
@click.option("--tolerance", type=float, help="Error to allow, as a part of the largest worth.")
@click.option("--seed", type=int, help="For the games and the sampler.  [default: 0]")
@click.option("--timeout", type=float, metavar="SECONDS", help="For one game.  [default: 60]")
@reporting
def audit(implementation: str, **options: Any) -> testing.Report:
    """Test whether RULE, a name or file.py:name, is the Shapley value.

    Options override what it declares with @Contract.
    """
    given = {name: value for name, value in options.items() if value not in (None, ())}
    with progress() as report:
        return testing.audit(implementation, progress=report, **given)
