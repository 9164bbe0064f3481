"""Writing certificates. Nothing here is trusted: the checker reads the result afresh."""

import json
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias

from axioms.logic.terms import Term, Variable
from axioms.scope import Scope
from proofs.certificates.reading import FORMAT, VERSION
from shapley import Game, dividends
from shapley.files import storage
from shapley.numbers import Worth, exact_text
from shapley.players import Player, size_order

Json: TypeAlias = dict[str, Any]


def number(value: Worth) -> str | dict[str, str]:
    if type(value) is not Term:
        return exact_text(value)
    if (constant := value.constant()) is not None:
        return exact_text(constant)
    pairs = value.coefficients().items()
    return {atom.name: exact_text(c) for atom, c in pairs if isinstance(atom, Variable)}


def game_by_dividends(v: Game, everyone: Sequence[Player] = ()) -> Json:
    """A game inside a proof. Its players are left out if they are `everyone`."""
    listed = {v.roster.name(c): number(d) for c, d in dividends(v).terms().items()}
    return ({} if v.players == everyone else {"players": list(v.players)}) | {"dividends": listed}


def by_axiom(axiom: str, times: Worth = 1, part: int = 0, /, **arguments: Any) -> Json:
    """A reason: a conclusion of an instance, as its left side minus its right side."""
    reason = {"axiom": axiom, "arguments": arguments, "times": exact_text(times)}
    return reason | ({"part": part} if part else {})


def by_step(step: int, times: Worth = 1) -> Json:
    return {"step": step, "times": exact_text(times)}


def by_premise(premise: int, times: Worth = 1) -> Json:
    return {"premise": premise, "times": exact_text(times)}


def statement(payoffs: Iterable[tuple[str, Player, Worth]], sign: str, value: Worth) -> Json:
    """Σ times·φ_player(game), for triples (game, player, times), compared with a value."""
    listed = [{"game": game, "player": i, "times": exact_text(times)} for game, i, times in payoffs]
    return {"payoffs": listed, "sign": sign, "value": number(value)}


def payoffs_claim(name: str, v: Game, payoffs: Mapping[Player, Worth]) -> Json:
    """The claim states a game of numbers by its worths, unless there are too many."""
    n, game = len(v.players), game_by_dividends(v)
    if n <= 12 and all(isinstance(d, str) for d in game["dividends"].values()):
        worths = {v.roster.name(m): number(v.representation.at(m)) for m in size_order(n)}
        game = {"players": list(v.players), "worths": worths}
    paid = {str(i): number(payoffs[i]) for i in v.players}
    return {"kind": "payoffs", "name": name, "game": game, "payoffs": paid}


def certificate(
    scope: Scope, claim: Json, games: Mapping[str, Game], steps: Sequence[Json]
) -> Json:
    return _heading(scope, claim, steps) | proof(scope, games, steps)


def implication(scope: Scope, axiom: str, cases: Sequence[Json]) -> Json:
    """`cases` has a `proof` for each of the axiom's cases, in their order."""
    steps = [step for case in cases for step in case["steps"]]
    return _heading(scope, {"kind": "implication", "axiom": axiom}, steps) | {"cases": [*cases]}


def proof(scope: Scope, games: Mapping[str, Game], steps: Sequence[Json]) -> Json:
    listed = {name: game_by_dividends(v, scope.everyone.players) for name, v in games.items()}
    return {"games": listed, "steps": list(steps)}


def _heading(scope: Scope, claim: Json, steps: Sequence[Json]) -> Json:
    reasons = [reason for step in steps for reason in (*step["by"], *step.get("conversely", ()))]
    return {
        "format": FORMAT,
        "version": VERSION,
        "players": list(scope.everyone.players),
        "scope": scope.to_json(),
        "axioms": list(dict.fromkeys(reason["axiom"] for reason in reasons if "axiom" in reason)),
        "claim": claim,
    }


def save(data: Json, path: str | PathLike[str]) -> None:
    """One game or step to a line, so that the file can be read and compared."""

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False)

    def field(value: Any) -> str:
        if isinstance(value, dict) and value:
            return "{\n" + ",\n".join(f"  {line(k)}: {line(x)}" for k, x in value.items()) + "\n }"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"  {line(x)}" for x in value) + "\n ]"
        return line(value)

    body = ",\n".join(f" {line(name)}: {field(value)}" for name, value in data.items())
    storage.write(path, "{\n" + body + "\n}\n")
