"""What all answers have, and how the rules and contradictions in them are told."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from axioms.counterexamples.violation import argument_to_json
from axioms.language import Axiom
from axioms.scope import Scope
from proofs.certificates import writing
from proofs.certificates.verification import own, stated
from proofs.certificates.writing import Json
from proofs.reasoning.linear_rules import formulas
from proofs.reasoning.linear_rules.synthesis import AlteredRule, LinearRule
from proofs.reasoning.proof_search.argument import Argument
from shapley import rules
from shapley.document import Block, Bullets, Explained, Mark, Paragraph, Table, Tone, counted
from shapley.document import formula as f
from shapley.document.games import worth_table
from shapley.errors import InputError
from shapley.files.json_game import game_to_json
from shapley.numbers import exact_text
from shapley.players import Roster

_OUTCOMES: dict[str, tuple[int, Tone]] = {"unknown": (3, "unsure"), "refuted": (1, "bad")}


@dataclass(frozen=True, repr=False, kw_only=True)
class Answer(Explained):
    """The checker has accepted its `certificate`, if it has one."""

    status: str
    axioms: Sequence[Axiom]
    scope: Scope
    linear: bool = False
    """Whether the answer is about linear rules only."""
    certificate: Json | None = None
    searched: Sequence[str] = ()
    """If the status is `unknown`: what was tried."""
    remarks: Sequence[str] = ()
    """What a reader must know so as not to take the answer for more than it is."""
    vacuous: bool | None = False
    """Whether it is proved only because no rule has the axioms. None if that is not known."""
    basis = "This rests on exact linear algebra, and says nothing about rules that are not linear."

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.status}{self.among}, players={self.players}>"

    @property
    def players(self) -> int:
        return int(self.scope.players)

    @property
    def among(self) -> str:
        return " among linear rules" * self.linear

    @property
    def exit_code(self) -> int:
        return _OUTCOMES.get(self.status, (0,))[0]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the certificate."""
        if not self.certificate:
            raise InputError(f"there is no certificate for the answer: {self.status}{self.among}")
        writing.save(self.certificate, path)

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "among": "linear rules" if self.linear else "all rules",
            "axioms": [axiom.name for axiom in self.axioms],
            "own_axioms": own(self.axioms),
            **self.scope.to_json(),
            "vacuous": self.vacuous,
            "certified": self.certificate is not None,
            "searched": list(self.searched),
            "remarks": list(self.remarks),
        }

    def opening(self, finding: str) -> Iterator[Block]:
        """The axioms, the games that they bind, and the answer."""
        yield Paragraph(f"Take these axioms, for all {self.scope.describe()}:")
        yield Bullets(list(map(stated, self.axioms)))
        tone = _OUTCOMES[self.status][1] if self.status in _OUTCOMES else "good"
        yield Paragraph([Mark(self.status + self.among, tone), f": {finding}"])
        if self.vacuous:
            yield Paragraph("This is vacuous: no such rule has them all.")
        elif self.vacuous is None:
            yield Paragraph("This may be vacuous: no rule was shown to have them all.")
        yield from map(Paragraph, self.remarks)
        if self.searched:
            yield Bullets(list(self.searched))


def contradiction_blocks(argument: Argument) -> Iterator[Block]:
    names = ", ".join(axiom.name for axiom in argument.axioms)
    yield Paragraph(f"The clash needs {names}, in {counted(len(argument.games), 'game')}:")
    yield from argument.game_blocks()
    yield from argument.sum_blocks()
    yield Paragraph("The checker accepted this, and no line of it can be left out.")


def rule_blocks(rule: rules.Rule) -> Iterator[Block]:
    """What a rule is, in games of all the players."""
    if isinstance(rule, LinearRule):
        yield Paragraph(f"With {counted(len(rule.roster), 'player')}, {rule.name} that pays:")
        yield from formulas.of_rule(rule).blocks()
    elif isinstance(rule, AlteredRule):
        yield from rule_blocks(rule.base)
        games = {chr(ord("a") + k): game for k, (game, _) in enumerate(rule.extra)}
        yield Paragraph("It is altered in these games only, where it pays so much more:")
        yield worth_table(games)
        columns = zip(rule.extra[0][0].players, *(extra for _, extra in rule.extra), strict=True)
        rows = [[f.Name(str(i)), *map(f.number, more)] for i, *more in columns]
        yield Table(["player", *map(f.symbol, games)], rows, align="lr")
    else:
        yield Paragraph([Mark(rule.name), f": {rule.definition}"])


def rule_json(rule: rules.Rule) -> dict[str, Any]:
    """Enough to rebuild the rule. A linear one is given by its payoffs in unanimity games."""
    found: dict[str, Any] = {"name": rule.name}
    if isinstance(rule, LinearRule):
        found["formula"] = formulas.of_rule(rule).to_json()["payoffs"]
        found["weights"] = [
            {
                "players": list(players),
                "player": players[position],
                "carrier": Roster.of(players).name(carrier) if carrier else None,
                "payoff": exact_text(x),
            }
            for (players, position, carrier), x in rule.weights.items()
        ]
    if isinstance(rule, AlteredRule):
        found["base"] = rule_json(rule.base)
        found["extra"] = [
            {
                "game": game_to_json(v),
                "payoffs": argument_to_json(dict(zip(v.players, map(str, x), strict=True))),
            }
            for v, x in rule.extra
        ]
    return found
