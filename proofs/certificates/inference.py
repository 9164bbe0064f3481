"""The rules of inference. They trust the axioms' definitions and exact arithmetic, nothing else.

A fact is `difference = 0`, `≥ 0` or `> 0`, where the difference is linear in the payoffs that an
unknown rule gives in some games. Facts arise in two ways:

    the axiom's premise is true                f₁ ≥ 0  …  fₖ ≥ 0    cᵢ > 0
    ─────────────────────────── instance       ─────────────────────────── combination
    its conclusion                             c₁f₁ + … + cₖfₖ ≥ 0

An equation may be multiplied by a negative number too, and `f ≥ 0` with `−f ≥ 0` gives `f = 0`.
In one case of an implication, the premises of that case are facts as well.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from axioms.catalog import YOUNG, marginality
from axioms.kinds import GAME, PLAYER
from axioms.language import Axiom
from axioms.logic.claims import Claim, Comparison
from axioms.logic.terms import Payoff, Term, term, total, unknown
from axioms.logic.valuation import Substitution, mentions_payoffs
from axioms.scope import Scope
from proofs.certificates import reading
from proofs.certificates.cases import Assumptions, parts
from proofs.certificates.reading import fields, read_number
from shapley import Game, dividends
from shapley.errors import ShapleyError, quoted
from shapley.numbers import Worth, vanishes
from shapley.players import Player


class InvalidError(ShapleyError):
    """The certificate is well formed, but does not prove what it claims."""


class Fact(NamedTuple):
    difference: Term
    sign: str


class Inference:
    """Steps about some named games. They hold wherever the symbols meet the assumptions."""

    def __init__(
        self,
        games: Mapping[str, Game],
        listed: Sequence[Any],
        known: Mapping[str, Axiom],
        scope: Scope,
        assumed: Assumptions,
    ) -> None:
        self.games, self.listed, self.known = games, listed, known
        self.scope, self.assumed = scope, assumed
        self.met_players: dict[Player, None] = {}
        self.met_baseline = False
        self.facts: list[Fact] = []
        self.used: set[tuple[str, object]] = set()
        self.numbers: dict[Hashable, int] = {}
        self.numbered: dict[int, tuple[Game, int]] = {}
        for name, game in games.items():
            self.admit(game, f"the game {quoted(name)}")

    def admit(self, game: Game, what: str) -> None:
        """The axioms bind the games of the scope, and say nothing about any other."""
        has_baseline = not vanishes(self.assumed.simplify(game.baseline))
        if has_baseline and not self.scope.baseline:
            raise InvalidError(f"{what} has a baseline, but the scope has v(∅) = 0")
        if not self.scope.has_roster_of(game):
            raise InvalidError(f"the players of {what} are not the certificate's, in its order")
        self.met_players.update(dict.fromkeys(game.players))
        self.met_baseline |= has_baseline

    def step(self, step: Any) -> Fact:
        """The step's statement, if it follows."""
        fields(step, "a step", {"shows": dict, "by": list}, conversely=list)
        difference, sign = stated = self.statement(step["shows"])
        found = self.combination(step["by"], difference)
        if "conversely" in step:
            self.combination(step["conversely"], -difference)
            if found != "≥":
                raise InvalidError("only ≥ has a converse")
            found = "="
        if found != sign:
            raise InvalidError(f"its reasons give {found}, not {sign}")
        return stated

    def statement(self, shows: Any) -> Fact:
        """Σ times·φ_player(game), compared with a value."""
        fields(shows, "a statement", {"payoffs": list, "sign": str, "value": object})
        terms = [-read_number(shows["value"])]
        for part in shows["payoffs"]:
            fields(part, "a payoff", {"game": str, "player": object, "times": str})
            game = self.game(part["game"])
            paid = self.payoff(game, game.roster.index(PLAYER.read(part["player"], game.roster)))
            terms.append(read_number(part["times"]) * paid)
        return Fact(total(terms), shows["sign"])

    def combination(self, reasons: list[Any], expected: Term) -> str:
        """How `expected` compares with 0, given that it is this combination of facts."""
        terms, signs = [-expected], {"="}
        for reason in reasons:
            difference, sign = self.reason(reason)
            times = read_number(reason["times"])
            if times == 0 or (times < 0 and sign != "="):
                raise InvalidError(f"a fact with {sign} cannot be multiplied by {reason['times']}")
            terms.append(times * difference)
            signs.add(sign)
        if not self.assumed.simplify(total(terms)).vanishes():
            raise InvalidError("its reasons do not add up to its statement")
        return max(signs, key="=≥>".index)

    def reason(self, reason: Any) -> Fact:
        if isinstance(reason, dict) and "step" in reason:
            number: int = fields(reason, "a reason", {"step": int, "times": str})["step"]
            if not 1 <= number <= len(self.facts):
                raise InvalidError(f"step {number} does not come before it")
            self.used.add(("step", number))
            return self.facts[number - 1]
        if isinstance(reason, dict) and "premise" in reason:
            number = fields(reason, "a reason", {"premise": int, "times": str})["premise"]
            if not 1 <= number <= len(self.assumed.premises):
                raise InvalidError(f"there is no premise {number}")
            return self.fact(self.assumed.premises[number - 1], [], f"premise {number}")
        fields(reason, "a reason", {"axiom": str, "arguments": dict, "times": str}, part=int)
        return self.instance(reason["axiom"], reason["arguments"], reason.get("part", 0))

    def instance(self, name: str, given: dict[str, Any], part: int) -> Fact:
        """Rebuild an instance from the axiom's definition, and take one of its conclusions."""
        if name not in self.listed:
            raise InvalidError(f"{quoted(name)} is not among the certificate's axioms")
        if name not in self.known:
            raise InvalidError(f"the axiom {quoted(name)} is not known: give it with --axiom")
        axiom = self.known[name]
        self.used.add(("axiom", name))
        arguments = self.arguments(axiom, given)
        if axiom not in (*YOUNG, marginality):  # These four need no table of worths.
            reading.TABLE_PLAYERS.enforce(len(axiom.first_game(arguments).players))
        found = parts(axiom, arguments)
        if not 0 <= part < len(found) or not all(map(self.assumed.entail, found[part].premises)):
            raise InvalidError(f"{name} does not apply: its premise is not met")
        return self.fact(found[part].conclusion, found[part].games, name)

    def fact(self, conclusion: Claim, games: Sequence[Game], source: str) -> Fact:
        """A conclusion about the payoffs in these games, in the unknowns that all steps share."""
        for game in games:
            self.admit(game, f"a game that {source} builds")
        if conclusion is False:
            return Fact(term(0), ">")
        if not isinstance(conclusion, Comparison) or conclusion.sign == "≠":
            raise InvalidError(f"{source} does not conclude an equation or an inequality")

        def shared(atom: Any) -> Term | None:
            is_payoff = isinstance(atom, Payoff)
            return self.payoff(games[atom.call], atom.position) if is_payoff else None

        difference = Substitution(shared).number(conclusion.difference)
        turned = {"≤": "≥", "<": ">"}.get(conclusion.sign)
        return Fact(-difference, turned) if turned else Fact(difference, conclusion.sign)

    def arguments(self, axiom: Axiom, given: dict[str, Any]) -> dict[str, Any]:
        if given.keys() != axiom.parameters.keys():
            raise InvalidError(f"{axiom.name} is about {', '.join(axiom.parameters)}")
        roster = self.game(given[axiom.named(GAME)[0]]).roster
        return {
            name: kind.read(
                self.game(given[name]) if kind is GAME else given[name], roster, read_number
            )
            for name, kind in axiom.parameters.items()
        }

    def game(self, name: Any) -> Game:
        if not isinstance(name, str) or name not in self.games:
            raise InvalidError(f"there is no game {quoted(name)}")
        self.used.add(("game", name))
        return self.games[name]

    def payoff(self, game: Game, position: int) -> Term:
        """The unknown for one payoff. Games share it exactly when they are the same game."""
        if id(game) not in self.numbered:
            terms = {c: self.assumed.simplify(d) for c, d in dividends(game).terms().items()}
            if any(map(mentions_payoffs, terms.values())):
                raise InvalidError("a game that is built from payoffs cannot be certified")
            key = game.players, frozenset((c, _key(d)) for c, d in terms.items() if not vanishes(d))
            self.numbered[id(game)] = game, self.numbers.setdefault(key, len(self.numbers))
        return unknown(Payoff(self.numbered[id(game)][1], position))


def _key(number: Worth) -> Hashable:
    known = number.constant() if type(number) is Term else number
    key: Hashable = number.key() if known is None else known.as_integer_ratio()
    return key
