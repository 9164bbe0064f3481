"""`shapley value`."""

import click

from shapley import rules
from shapley.commands.common import load_game, progress, reporting, timeout_for
from shapley.errors import InputError, ShapleyError
from shapley.game import Game
from shapley.limits import require_timeout
from shapley.payoffs import Payoffs


@click.command()
@click.argument("game")
@click.option("--rule", default="shapley", show_default=True, help="A name, or file.py:name.")
@timeout_for("a rule of your own")
@reporting
def value(game: str, rule: str, timeout: float) -> Payoffs:
    """Compute each player's exact payoff in GAME: a CSV or JSON file, or an example."""
    require_timeout(timeout)
    phi = rules.find(rule)
    with progress() as report:
        report(f"reading {game}")
        v = load_game(game)
        report(f"computing {rule}")
        if any(phi is entry for entry in rules.CATALOG.values()):
            return rules.pay(phi, v)
        from shapley import processes

        try:
            return processes.call(lambda _: _pay(rule, phi, v), seconds=timeout, shared=[v])
        except processes.Stopped as why:
            advice = "; --timeout allows more" if why.timed_out else ""
            raise InputError(f"{rule}: {why}{advice}") from None


def _pay(name: str, phi: rules.RuleFunction, v: Game) -> Payoffs:
    try:
        return rules.pay(phi, v)
    except (ShapleyError, KeyboardInterrupt):
        raise
    except BaseException as error:  # Even `sys.exit`: the exit code is not the rule's to choose.
        raise InputError(f"{name} raised {type(error).__name__}: {error}") from error
