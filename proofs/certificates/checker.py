"""The checker. It trusts the axioms' definitions and exact arithmetic, and nothing in the file.

A fact is `difference = 0`, `≥ 0` or `> 0`, where the difference is linear in the payoffs that an
unknown rule gives in some games. Facts arise in two ways:

    the axiom's premise is true                f₁ ≥ 0  …  fₖ ≥ 0    cᵢ > 0
    ─────────────────────────── instance       ─────────────────────────── combination
    its conclusion                             c₁f₁ + … + cₖfₖ ≥ 0

An equation may be multiplied by a negative number too, and `f ≥ 0` with `−f ≥ 0` gives `f = 0`.
"""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from axioms.catalog import YOUNG, marginality
from axioms.language import Axiom
from axioms.logic.claims import Comparison, obligations
from axioms.logic.context import Unfollowable
from axioms.logic.terms import Atom, Payoff, Term, term, total, unknown
from axioms.logic.valuation import Substitution, atoms
from axioms.parameters import Kind
from proofs.certificates import reading
from proofs.certificates.reading import fields, read_game, read_number
from shapley import Game, dividends
from shapley.errors import InputError, ShapleyError, quoted
from shapley.numbers import Worth
from shapley.players import Player, Roster
from shapley.progress import Progress, silent


class InvalidError(ShapleyError):
    """The certificate is well formed, but does not prove what it claims."""


class Fact(NamedTuple):
    difference: Term
    sign: str


class Established(NamedTuple):
    """Every rule with these axioms pays so in this game. Without a game: no rule has them."""

    axioms: list[Axiom]
    players: tuple[Player, ...]
    game: Game | None
    payoffs: dict[Player, Worth]
    steps: int
    uses_baselines: bool


def check(data: Any, known: Mapping[str, Axiom], progress: Progress = silent) -> Established:
    """What the certificate proves. Raises `InvalidError`, or `InputError` if it is malformed."""
    if not isinstance(data, dict) or data.get("format") != reading.FORMAT:
        raise InputError("this is not a shapley-axioms certificate")
    if data.get("version") != reading.VERSION:
        raise InputError(f"certificate version {quoted(data.get('version'))} is not known")
    layout = {"format": str, "version": int, "players": list, "axioms": list}
    fields(data, "the certificate", layout | {"claim": dict, "games": dict, "steps": list})
    return _Checker(data, known).run(progress)


class _Checker:
    def __init__(self, data: dict[str, Any], known: Mapping[str, Axiom]) -> None:
        self.data, self.known = data, known
        self.roster = Roster.of(data["players"])
        self.games = {
            name: read_game(game, f"the game {quoted(name)}", self.roster)
            for name, game in data["games"].items()
        }
        self.facts: list[Fact] = []
        self.used: set[tuple[str, object]] = set()
        self.numbers: dict[Hashable, int] = {}
        self.numbered: dict[int, tuple[Game, int]] = {}

    def run(self, progress: Progress) -> Established:
        claim, steps = self.data["claim"], self.data["steps"]
        game = None
        if claim != {"kind": "contradiction"}:
            fields(claim, "the claim", {"kind": str, "name": str, "game": dict, "payoffs": dict})
            if claim["kind"] != "payoffs" or claim["name"] in self.games:
                raise InputError('the claim must be of kind "payoffs", about a game of its own')
            game = self.games[claim["name"]] = read_game(claim["game"], "the claim's game")
        for name, v in self.games.items():
            if v.players != self.roster.members(self.roster.mask(v.players)):
                raise InputError(
                    f"the players of {quoted(name)} are not in the certificate's order"
                )
        for number, step in enumerate(steps, start=1):
            progress(f"checking step {number:,} of {len(steps):,}")
            with _at(f"step {number}"):
                self.facts.append(self.step(step))
        payoffs = self.payoffs(game, claim["payoffs"]) if game else self.contradiction()
        held = [("step", k) for k in range(1, len(steps) + 1)]
        held += [("game", name) for name in self.games]
        held += [("axiom", name) for name in self.data["axioms"]]
        for kind, name in held:
            if not isinstance(name, str | int) or (kind, name) not in self.used:
                raise InvalidError(f"{kind} {quoted(name)} is not used")
        axioms = [self.known[name] for name in dict.fromkeys(self.data["axioms"])]
        baselines = any(0 in dividends(v).terms() for v, _ in self.numbered.values())
        return Established(axioms, self.roster.players, game, payoffs, len(steps), baselines)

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
            paid = self.payoff(game, game.roster.index(_player(part["player"], game.roster)))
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
        if not total(terms).vanishes():
            raise InvalidError("its reasons do not add up to its statement")
        return max(signs, key="=≥>".index)

    def reason(self, reason: Any) -> Fact:
        if isinstance(reason, dict) and "step" in reason:
            number: int = fields(reason, "a reason", {"step": int, "times": str})["step"]
            if not 1 <= number <= len(self.facts):
                raise InvalidError(f"step {number} does not come before it")
            self.used.add(("step", number))
            return self.facts[number - 1]
        fields(reason, "a reason", {"axiom": str, "arguments": dict, "times": str}, part=int)
        return self.instance(reason["axiom"], reason["arguments"], reason.get("part", 0))

    def instance(self, name: str, given: dict[str, Any], part: int) -> Fact:
        """Rebuild an instance from the axiom's definition, and take one of its conclusions."""
        if name not in self.data["axioms"]:
            raise InvalidError(f"{quoted(name)} is not among the certificate's axioms")
        if name not in self.known:
            raise InvalidError(f"the axiom {quoted(name)} is not known: give it with --axiom")
        axiom = self.known[name]
        self.used.add(("axiom", name))
        if axiom not in (*YOUNG, marginality):  # These four need no table of worths.
            reading.TABLE_PLAYERS.enforce(len(self.roster))
        parts = [
            (instance, *obligation)
            for instance in axiom.instances(self.arguments(axiom, given))
            for obligation in obligations(instance.claim)
        ]
        if not 0 <= part < len(parts) or parts[part][1]:
            raise InvalidError(f"{name} does not apply: its premise is not met")
        instance, _, conclusion = parts[part]
        if conclusion is False:
            return Fact(term(0), ">")
        if not isinstance(conclusion, Comparison) or conclusion.sign == "≠":
            raise InvalidError(f"{name} does not conclude an equation or an inequality")

        def shared(atom: Any) -> Term | None:
            is_payoff = isinstance(atom, Payoff)
            return self.payoff(instance.calls[atom.call].game, atom.position) if is_payoff else None

        difference = Substitution(shared).number(conclusion.difference)
        turned = {"≤": "≥", "<": ">"}.get(conclusion.sign)
        return Fact(-difference, turned) if turned else Fact(difference, conclusion.sign)

    def arguments(self, axiom: Axiom, given: dict[str, Any]) -> dict[str, Any]:
        if given.keys() != axiom.parameters.keys():
            raise InvalidError(f"{axiom.name} is about {', '.join(axiom.parameters)}")
        roster = self.game(given[axiom.named(Kind.GAME)[0]]).roster
        return {k: self.argument(kind, given[k], roster) for k, kind in axiom.parameters.items()}

    def argument(self, kind: Kind, data: Any, roster: Roster) -> Any:
        """A value of this kind for these players. Lists follow the order of the players."""
        if kind is Kind.GAME and self.game(data).players == roster.players:
            return self.game(data)
        if kind is Kind.PLAYER:
            return _player(data, roster)
        if kind is Kind.REAL:
            return read_number(data)
        if kind is Kind.COALITION and isinstance(data, list):
            return frozenset(_player(i, roster) for i in data)
        if isinstance(data, list) and len(data) == len(roster):
            if kind is Kind.VECTOR:
                return dict(zip(roster.players, map(read_number, data), strict=True))
            if kind is Kind.PERMUTATION and len({_player(i, roster) for i in data}) == len(roster):
                return dict(zip(roster.players, data, strict=True))
        raise InvalidError(f"{quoted(data)} is not a {kind.value} for {quoted(roster.players)}")

    def game(self, name: Any) -> Game:
        if not isinstance(name, str) or name not in self.games:
            raise InvalidError(f"there is no game {quoted(name)}")
        self.used.add(("game", name))
        return self.games[name]

    def payoff(self, game: Game, position: int) -> Term:
        """The unknown for one payoff. Games share it exactly when they are the same game."""
        if id(game) not in self.numbered:
            terms = dividends(game).terms()
            if any(isinstance(atom, Payoff) for d in terms.values() for atom in atoms(d)):
                raise InvalidError("a game that is built from payoffs cannot be certified")
            key = game.players, frozenset((c, _key(d)) for c, d in terms.items())
            self.numbered[id(game)] = game, self.numbers.setdefault(key, len(self.numbers))
        return unknown(Payoff(self.numbered[id(game)][1], position))

    def payoffs(self, game: Game, claimed: dict[str, Any]) -> dict[Player, Worth]:
        """The claimed payoffs, if for each of them a step shows just that."""
        if claimed.keys() != set(map(str, game.players)):
            raise InvalidError("the claim needs one payoff for each player")
        fixing: dict[Atom, int] = {
            paid[0]: number
            for number, (difference, sign) in enumerate(self.facts, start=1)
            if len(paid := [a for a in atoms(difference) if isinstance(a, Payoff)]) == 1
            and sign == "="
        }
        payoffs = {i: read_number(claimed[str(i)]) for i in game.players}
        for position, (player, amount) in enumerate(payoffs.items()):
            payoff = self.payoff(game, position)
            if not (number := fixing.get(next(iter(atoms(payoff))))):
                raise InvalidError(f"no step shows the payoff of {quoted(player)}")
            if not (payoff - amount - self.facts[number - 1].difference).vanishes():
                raise InvalidError(
                    f"step {number} does not show the payoff that the claim gives "
                    f"{quoted(player)}: {quoted(claimed[str(player)])}"
                )
            self.used.add(("step", number))
        return payoffs

    def contradiction(self) -> dict[Player, Worth]:
        """The last step must compare two numbers, and be false."""
        difference, sign = self.facts[-1] if self.facts else (term(0), "=")
        gap = difference.constant()
        if gap is None or {"=": gap == 0, "≥": gap >= 0, ">": gap > 0}[sign]:
            raise InvalidError(f"step {len(self.facts)} is not a contradiction")
        self.used.add(("step", len(self.facts)))
        return {}


def _key(number: Worth) -> Hashable:
    known = number.constant() if type(number) is Term else number
    key: Hashable = number.key() if known is None else known.as_integer_ratio()
    return key


def _player(data: Any, roster: Roster) -> Player:
    if type(data) not in (int, str) or data not in roster.players:
        raise InvalidError(f"{quoted(data)} is not a player of that game")
    player: Player = data
    return player


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except Unfollowable as obstacle:
        raise InvalidError(f"{where}: its axiom {obstacle}") from None
    except (InvalidError, InputError) as error:
        raise type(error)(f"{where}: {error}") from None
