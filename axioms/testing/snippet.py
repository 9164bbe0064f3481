"""The test that repeats a failure."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import FunctionType
from typing import Any

from axioms.catalog import AXIOMS
from axioms.language import Axiom
from axioms.parameters import Arguments
from axioms.testing.contract import Contract
from axioms.testing.families import Trial
from axioms.testing.forms import Encoding
from axioms.testing.subject import Subject
from shapley import Game, rules
from shapley.numbers import exact_text

_OPTIONS = ("sampled", "tolerance", "timeout", "seed")
_PLACEHOLDER = "YOUR_IMPLEMENTATION"
_WRAPPER = textwrap.TextWrapper(
    88, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
)


def agreement_test(check: str, subject: Subject, trial: Trial) -> str:
    games = {"v" if len(trial.games) == 1 else f"v{k}": v for k, v in enumerate(trial.games, 1)}
    contract, arguments = subject.contract, [_mention(subject.source or subject.function), *games]
    if subject.rule is not rules.shapley:
        arguments.append(f"rule={_mention(contract.rule)}")
    if trial.encoding != Encoding():
        arguments.append(f"encoding={tuple(trial.encoding)}")
    if contract.sampled and contract.max_players:
        arguments.append(f"max_players={contract.max_players}")
    for option in _OPTIONS:
        if (value := getattr(contract, option)) != getattr(Contract, option):
            arguments.append(f"{option}={value!r}")
    call = f"assert_agrees({', '.join(arguments)})"
    return _test(check, ["from axioms.testing import assert_agrees"], games, call)


def axiom_test(subject: Subject, axiom: Axiom, arguments: Arguments) -> str:
    is_built_in = AXIOMS.get(axiom.name) is axiom
    named = f"AXIOMS[{axiom.name!r}]" if is_built_in else _identifier(axiom.name)
    given = [_mention(subject.source or subject.function), *(f"{k}={k}" for k in arguments)]
    call = f"assert {named}.violations({', '.join(given)}) == []"
    imports = ["from axioms import AXIOMS"] if is_built_in else []
    return _test(axiom.name, imports, arguments, call)


def _test(check: str, imports: Sequence[str], values: Arguments, call: str) -> str:
    body = [line for name, x in values.items() for line in _WRAPPER.wrap(f"{name} = {_source(x)}")]
    head = [*imports, "from shapley import Game", "", "", f"def test_{_identifier(check)}():"]
    return "\n".join([*head, *(f"    {line}" for line in [*body, call])])


def _source(value: Any) -> str:
    """Python for a game or for another argument of an axiom."""
    if isinstance(value, Game):
        if not (text := repr(value)).startswith("Game."):
            text = f"Game.from_array({list(map(exact_text, value.worths()))}, {value.players})"
        n = len(value.players)
        return text.replace(f"players={list(range(1, n + 1))})", f"players={n})")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_source(x)}" for key, x in value.items()) + "}"
    if isinstance(value, Fraction):
        return repr(value.numerator if value.denominator == 1 else exact_text(value))
    return repr(sorted(value, key=str) if isinstance(value, frozenset) else value)


def _mention(rule: Any) -> str:
    """A rule as the user gave it: a string, or a function that their tests already import."""
    name = rule if isinstance(rule, str) else rules.name_of(rule)
    if isinstance(rule, str) or rules.CATALOG.get(name) is rule:
        return repr(name)
    return name if isinstance(rule, FunctionType) and name.isidentifier() else _PLACEHOLDER


def _identifier(name: str) -> str:
    return re.sub(r"\W", "_", name)
