"""The checker: every step follows by the rules of inference, and the steps give the claim."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, NamedTuple

from axioms.kinds import MalformedError
from axioms.language import Axiom, DivisionError
from axioms.logic.claims import COMPARISONS
from axioms.logic.context import Unfollowable
from axioms.logic.terms import Atom, Payoff, term
from axioms.logic.valuation import atoms
from axioms.scope import Scope
from proofs.certificates import reading
from proofs.certificates.cases import Assumptions, Case, all_cases
from proofs.certificates.inference import Fact, Inference, InvalidError
from proofs.certificates.reading import fields, read_game, read_number, read_scope
from shapley import Game
from shapley.errors import InputError, quoted
from shapley.numbers import Worth
from shapley.players import Player, Roster
from shapley.progress import Progress, silent

__all__ = ["Established", "InvalidError", "check"]


class Established(NamedTuple):
    """Every rule with these axioms in this scope pays so in this game, or has the `consequence`.

    With neither a game nor a consequence: no rule has them.
    """

    axioms: list[Axiom]
    scope: Scope
    game: Game | None
    payoffs: dict[Player, Worth]
    steps: int
    consequence: Axiom | None = None
    left_out: bool = False
    """Whether the consequence also has cases that leave the universe. They were not proved."""


def check(data: Any, known: Mapping[str, Axiom], progress: Progress = silent) -> Established:
    """What the certificate proves. Raises `InvalidError`, or `InputError` if it is malformed."""
    if not isinstance(data, dict) or data.get("format") != reading.FORMAT:
        raise InputError("this is not a shapley-axioms certificate")
    if data.get("version") not in (1, reading.VERSION):
        raise InputError(f"certificate version {quoted(data.get('version'))} is not known")
    layout = {"format": str, "version": int, "players": list, "axioms": list, "claim": dict}
    declared = {} if data["version"] == 1 else {"scope": dict}
    claim = data.get("claim")
    by_cases = isinstance(claim, dict) and claim.get("kind") == "implication"
    body = {"cases": list} if by_cases else {"games": dict, "steps": list}
    fields(data, "the certificate", layout | declared | body)
    checker = _Checker(data, known, progress)
    return checker.implication() if by_cases else checker.derivation()


class _Checker:
    def __init__(self, data: Any, known: Mapping[str, Axiom], progress: Progress) -> None:
        self.data, self.known, self.progress = data, known, progress
        self.universe = Roster.of(data["players"])
        if "scope" in data:
            self.scope = read_scope(data["scope"], self.universe)
        else:  # Version 1 declares none. Its scope is what it uses, whatever its axioms build.
            self.scope = Scope(len(self.universe), baseline=True)
        self.roster = Roster.of(self.universe.players[: int(self.scope.players)])
        self.used: set[tuple[str, object]] = set()
        self.met_players, self.met_baseline = dict.fromkeys(self.universe.players), False
        self.steps = 0

    def derivation(self) -> Established:
        claim, games, game = self.data["claim"], self.games(self.data), None
        if claim != {"kind": "contradiction"}:
            fields(claim, "the claim", {"kind": str, "name": str, "game": dict, "payoffs": dict})
            if claim["kind"] != "payoffs" or claim["name"] in games:
                raise InputError('the claim must be of kind "payoffs", about a game of its own')
            game = games[claim["name"]] = read_game(claim["game"], "the claim's game")
            if not set(game.players) <= set(self.roster.players):
                raise InvalidError("the claim's game has a player whom the scope leaves out")
        payoffs = {}
        with self.following(games, self.data["steps"], Assumptions()) as proof:
            if game:
                payoffs = _payoffs(proof, game, claim["payoffs"])
            elif proof.facts and _is_false(proof, proof.facts[-1]):
                proof.used.add(("step", len(proof.facts)))
            else:
                raise InvalidError(f"step {len(proof.facts)} is not a contradiction")
        return self.established(game, payoffs)

    def implication(self) -> Established:
        """The cases come from the axiom's definition. The file only has a proof for each."""
        name = fields(self.data["claim"], "the claim", {"kind": str, "axiom": str})["axiom"]
        if name not in self.known:
            raise InvalidError(f"the axiom {quoted(name)} is not known: give it with --axiom")
        reading.CASE_PLAYERS.enforce(len(self.roster))
        applies = False
        with _at(name):
            every = list(all_cases(self.known[name], self.roster))
            listed = [case for case in every if not case.leaves(self.scope)]
            for number, (case, given) in enumerate(zip_longest(listed, self.data["cases"]), 1):
                if case is None or given is None:
                    raise InvalidError(f"case {number} is {'missing' if case else 'one too many'}")
                with _at(f"case {number}"):
                    applies |= self.case(case, given, name)
            if not applies:
                raise InvalidError("it demands nothing of these games, so nothing is proved")
        shown = self.established(None, {})
        return shown._replace(consequence=self.known[name], left_out=len(listed) < len(every))

    def case(self, case: Case, given: Any, name: str) -> bool:
        """Check the proof of a case. False if it shows that no games meet the case's premises."""
        fields(given, "a case", {"games": dict, "steps": list})
        with self.following(self.games(given), given["steps"], Assumptions(case.premises)) as proof:
            for conclusion in case.conclusions:
                _conclude(proof, proof.fact(conclusion, case.games, name))
        uses_axioms = any(kind == "axiom" for kind, _ in proof.used)
        return uses_axioms or not any(_is_false(proof, fact) for fact in proof.facts)

    def games(self, data: dict[str, Any]) -> dict[str, Game]:
        return {
            name: read_game(game, f"the game {quoted(name)}", self.universe)
            for name, game in data["games"].items()
        }

    @contextmanager
    def following(
        self, games: Mapping[str, Game], steps: list[Any], assumed: Assumptions
    ) -> Iterator[Inference]:
        """Check the steps. Once the caller has drawn its conclusions, nothing may be left over."""
        for name, game in games.items():  # Version 1 has no universe that would refuse these.
            if self.scope.universe is None and not Scope.among(self.universe).has_roster_of(game):
                raise InvalidError(
                    f"the players of the game {quoted(name)} are not the certificate's, "
                    "in its order"
                )
        proof = Inference(games, self.data["axioms"], self.known, self.scope, assumed)
        for number, step in enumerate(steps, start=1):
            self.progress(f"checking step {number:,} of {len(steps):,}")
            with _at(f"step {number}"):
                proof.facts.append(proof.step(step))
        yield proof
        _require_use("step", range(1, len(steps) + 1), proof.used)
        _require_use("game", games, proof.used)
        self.used |= proof.used
        self.steps += len(steps)
        self.met_players |= proof.met_players
        self.met_baseline |= proof.met_baseline

    def established(self, game: Game | None, payoffs: dict[Player, Worth]) -> Established:
        _require_use("axiom", self.data["axioms"], self.used)
        axioms = [self.known[name] for name in dict.fromkeys(self.data["axioms"])]
        scope = self.scope
        if scope.universe is None:
            scope = Scope(scope.players, Roster.of(self.met_players), self.met_baseline)
        return Established(axioms, scope, game, payoffs, self.steps)


def _require_use(kind: str, names: Any, used: set[tuple[str, object]]) -> None:
    for name in names:
        if not isinstance(name, str | int) or (kind, name) not in used:
            raise InvalidError(f"{kind} {quoted(name)} is not used")


def _payoffs(proof: Inference, game: Game, claimed: dict[str, Any]) -> dict[Player, Worth]:
    """The claimed payoffs, if for each of them a step shows just that."""
    if claimed.keys() != set(map(str, game.players)):
        raise InvalidError("the claim needs one payoff for each player")
    fixing: dict[Atom, int] = {
        paid[0]: number
        for number, (difference, sign) in enumerate(proof.facts, start=1)
        if len(paid := [a for a in atoms(difference) if isinstance(a, Payoff)]) == 1 and sign == "="
    }
    payoffs = {i: read_number(claimed[str(i)]) for i in game.players}
    for position, (player, amount) in enumerate(payoffs.items()):
        payoff = proof.payoff(game, position)
        if not (number := fixing.get(next(iter(atoms(payoff))))):
            raise InvalidError(f"no step shows the payoff of {quoted(player)}")
        if not (payoff - amount - proof.facts[number - 1].difference).vanishes():
            raise InvalidError(
                f"step {number} does not show the payoff that the claim gives "
                f"{quoted(player)}: {quoted(claimed[str(player)])}"
            )
        proof.used.add(("step", number))
    return payoffs


def _conclude(proof: Inference, goal: Fact) -> None:
    """The goal must be plainly true, or be given by one step."""
    facts = enumerate([Fact(term(0), "="), *proof.facts])
    if not (giving := {("step", number) for number, fact in facts if _gives(proof, fact, goal)}):
        raise InvalidError("no step shows one of its conclusions")
    proof.used |= giving


def _is_false(proof: Inference, fact: Fact) -> bool:
    known = proof.assumed.simplify(fact.difference).constant()
    return known is not None and not COMPARISONS[fact.sign](known, 0)


def _gives(proof: Inference, fact: Fact, goal: Fact) -> bool:
    """Whether the fact is false, or is the goal but for a constant in the goal's favour."""
    if _is_false(proof, fact):
        return True
    gap = proof.assumed.simplify(goal.difference - fact.difference).constant()
    if gap is None or (goal.sign == "=" and fact.sign != "="):
        return False
    return bool(COMPARISONS["≥" if fact.sign == ">" else goal.sign](gap, 0))


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except Unfollowable as obstacle:
        raise InvalidError(f"{where}: its axiom {obstacle}") from None
    except DivisionError as error:
        raise InvalidError(str(error)) from None
    except MalformedError as error:
        raise InvalidError(f"{where}: {error}") from None
    except (InvalidError, InputError) as error:
        raise type(error)(f"{where}: {error}") from None
