"""Terms and claims as formulas, in the words of the axiom that made them."""

import ast
import linecache
from collections.abc import Mapping, Sequence
from itertools import islice

from axioms.language import Call
from axioms.logic.terms import ONE, Atom, Operation, Payoff, Term
from axioms.parameters import Arguments, Parameters, numeric
from shapley import Game
from shapley.document.formula import (
    Formula,
    Name,
    applied,
    coalition,
    linear_sum,
    number,
    payoff,
    row,
    symbol,
)


def game_names(calls: Sequence[Call], arguments: Arguments) -> list[str]:
    """For each game given to the rule: its parameter's name, or the code that built it."""
    parameters = {id(value): name for name, value in arguments.items()}
    names: list[str] = []
    for k, call in enumerate(calls, start=1):
        name = parameters.get(id(call.game)) or _as_written(call)
        taken = name in names or (name in arguments and arguments[name] is not call.game)
        names.append(f"u{k}" if not name or taken else name)
    return names


def _as_written(call: Call) -> str:
    first, last, start, end = next(islice(call.code.co_positions(), call.offset // 2, None))
    line = linecache.getline(call.code.co_filename, first or 0) if first == last else ""
    try:
        expression = ast.parse(line.encode()[start:end], mode="eval").body
    except SyntaxError:  # The source is not to be had, as in an interactive session.
        return ""
    return "".join(map(ast.unparse, expression.args)) if isinstance(expression, ast.Call) else ""


def game_symbol(name: str) -> Formula:
    return symbol(name) if len(name) == 1 else Name(name)


def formula(
    term: Term, parameters: Parameters, arguments: Arguments, games: Sequence[tuple[str, Game]]
) -> Formula:
    """A term over the unknowns of an axiom's `arguments` and the payoffs in its named `games`."""

    def atom_formula(atom: Atom) -> Formula | None:
        if isinstance(atom, Operation):
            parts = [formula(argument, parameters, arguments, games) for argument in atom.arguments]
            if atom.name in "*/":
                left, right = (
                    part if list(argument.coefficients().values()) == [1] else row("(", part, ")")
                    for part, argument in zip(parts, atom.arguments, strict=True)
                )
                return row(left, "·" if atom.name == "*" else "/", right)
            listed = [piece for part in parts for piece in (",", part)][1:]
            return applied(Name(atom.name), row(*listed))
        if isinstance(atom, Payoff):
            name, game = games[atom.call]
            return payoff(game.players[atom.position], game_symbol(name))
        if atom == ONE:
            return None
        kind = numeric(parameters)[atom.name]
        return kind.entry(game_symbol(atom.name), atom.index, arguments[atom.name])

    terms = sorted(term.coefficients().items(), key=lambda item: item[1] < 0)
    return linear_sum((c, atom_formula(atom)) for atom, c in terms)


def argument_formula(value: object) -> Formula:
    """A player, a coalition, a permutation, a number or a vector."""
    if isinstance(value, frozenset):
        return coalition(sorted(value, key=str))
    if isinstance(value, Mapping):
        pieces = [(",", Name(str(i)), "↦", argument_formula(x)) for i, x in value.items()]
        return row("(", *[piece for group in pieces for piece in group][1:], ")")
    return Name(value) if isinstance(value, str) else number(value)
