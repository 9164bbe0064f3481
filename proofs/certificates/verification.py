"""Verifying a certificate, and saying what it proved."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from typing import Any

from axioms.catalog import AXIOMS, AxiomLike, find_axiom
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.logic.paths import Mode
from axioms.logic.terms import Term, Variable, unknown
from axioms.logic.valuation import Substitution
from axioms.scope import Scope
from axioms.verification.faithfulness import require_faithful
from proofs.certificates import reading, writing
from proofs.certificates.cases import cases
from proofs.certificates.checker import Established, InvalidError, check
from proofs.certificates.symbols import dividend_symbol, to_sympy
from shapley import Game, dividends, processes
from shapley.document import (
    Block,
    Bullets,
    Document,
    Explained,
    Inline,
    Mark,
    Paragraph,
    Table,
    counted,
)
from shapley.document.formula import number, row, symbol
from shapley.document.games import MOST_ROWS, left_out, unanimity_sum, worth_table
from shapley.files import storage
from shapley.limits import require_timeout
from shapley.numbers import Worth, vanishes
from shapley.players import Roster
from shapley.progress import Progress, silent

LEFT_OUT = "Where {} brings in a player from outside those games, it is left out."


@dataclass(frozen=True, repr=False)
class Verification(Explained):
    """Either what a certificate `established`, or the `fault` in it."""

    established: Established | None
    fault: str = ""

    @property
    def valid(self) -> bool:
        return self.established is not None

    @property
    def exit_code(self) -> int:
        return 0 if self.valid else 1

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"<Verification: {'valid' if self.valid else f'invalid, {self.fault}'}>"

    def to_json(self) -> dict[str, Any]:
        if not (shown := self.established):
            return {"valid": False, "error": self.fault}
        then = shown.consequence
        return {
            "valid": True,
            "claim": "payoffs" if shown.game else "implication" if then else "contradiction",
            **({"then": then.name} if then else {}),
            "axioms": [axiom.name for axiom in shown.axioms],
            "own_axioms": own([*shown.axioms, *filter(None, [then])]),
            **shown.scope.to_json(),
            "labels": list(shown.scope.everyone.players),
            "game": shown.game and writing.payoffs_claim("v", shown.game, shown.payoffs)["game"],
            "steps": shown.steps,
            "payoffs": {str(i): writing.number(x) for i, x in shown.payoffs.items()},
        }

    def document(self) -> Document:
        if not (shown := self.established):
            return Document("Certificate", [Paragraph([Mark("invalid", "bad"), f": {self.fault}"])])
        lead = (
            f": {counted(shown.steps, 'step')} checked in exact arithmetic. Take these axioms, for "
            f"all {shown.scope.describe()}:"
        )
        blocks: list[Block] = [Paragraph([Mark("valid", "good"), lead])]
        blocks.append(Bullets(list(map(stated, shown.axioms)) or ["none"]))
        if shown.game:
            blocks += _payoffs(shown.game, shown)
        elif shown.consequence:
            answered = Scope.among(shown.scope.roster)
            is_same = answered.universe is shown.scope.universe
            games = "those games with v(∅) = 0" if is_same else f"all {answered.describe()}"
            then = f"Every rule that has them also has this one, on {games}:"
            blocks += [Paragraph(then), Bullets([stated(shown.consequence)])]
            blocks += [Paragraph(LEFT_OUT.format(shown.consequence.name))] * shown.left_out
        else:
            blocks.append(Paragraph("No rule has them all."))
        return Document("Certificate", blocks)


def own(axioms: Iterable[Axiom]) -> list[str]:
    """The names of those that are not the catalog's."""
    return [axiom.name for axiom in axioms if AXIOMS.get(axiom.name) is not axiom]


def stated(axiom: Axiom) -> Inline:
    """An axiom's name and definition. One of the user's may have a name from the catalog."""
    whose = " (your own)" if own([axiom]) else ""
    return [Mark(axiom.name), whose, f": {axiom.definition}" if axiom.definition else ""]


def _payoffs(v: Game, shown: Established) -> list[Block]:
    terms = dividends(v).terms()
    is_symbolic = any(type(d) is Term for d in terms.values())
    game: Block
    if not is_symbolic:
        game = worth_table({"v": v})
    elif _is_general(v):
        which = "with any baseline" if 0 in terms else "with v(∅) = 0"
        game = Paragraph(
            "The dividend of each coalition S is the symbol α_S: the game is any game of "
            f"{counted(len(v.players), 'player')} {which}."
        )
    else:
        written = unanimity_sum(v.roster, {c: _shown(d) for c, d in terms.items()})
        game = Paragraph(row(symbol("v"), "=", written))
    rows = [[str(i), number(_shown(x))] for i, x in list(shown.payoffs.items())[:MOST_ROWS]]
    return [
        game,
        Paragraph("In this game, every rule that has those axioms pays:"),
        Table(["player", "payoff"], [*rows], align="l" if is_symbolic else "lr"),
        *left_out(len(shown.payoffs) - MOST_ROWS, "players"),
    ]


def _is_general(v: Game) -> bool:
    """Whether each dividend is a symbol of its own, named after its coalition. v(∅) may be 0."""
    terms = dividends(v).terms()
    usual = {c: dividend_symbol(v.roster, c) for c in terms}
    is_complete = len(terms.keys() - {0}) == v.roster.everyone
    return (
        is_complete
        and len(set(usual.values())) == len(usual)
        and all(vanishes(terms[c] - unknown(usual[c])) for c in terms)
    )


def _shown(amount: Worth) -> Worth:
    """A file may call a symbol "10 + 2". In quotation marks, that does not read as arithmetic."""

    def spelled(atom: Variable) -> Worth:
        is_word = atom.name.replace("∅", "").isidentifier()
        return unknown(atom if is_word else Variable(json.dumps(atom.name, ensure_ascii=False)))

    return to_sympy(Substitution(spelled).number(amount))


def vetted(axiom: Axiom) -> Axiom:
    """A proof reads an axiom on symbols. If its real code does otherwise, no proof may use it."""
    try:
        for roster in map(Roster.of, range(1, 5)):
            require_faithful(axiom, roster, Mode(), baseline=False)
            if (replica := axiom.program.replica) and replica.state.is_possible and len(roster) < 4:
                list(
                    cases(axiom, roster)
                )  # Any branch may be the one that leaves something behind.
    except Unfollowable as obstacle:
        axiom.program.objection = obstacle
    return axiom


def verify(
    certificate: dict[str, Any] | str | PathLike[str],
    axioms: Iterable[AxiomLike] = (),
    *,
    timeout: float = 60,
    progress: Progress = silent,
) -> Verification:
    """Check a certificate or its file. `axioms` are your own, if it uses any.

    With axioms of your own, a step that takes over `timeout` seconds raises `Stopped`.
    """
    require_timeout(timeout)
    given = list(map(find_axiom, axioms))
    work = partial(_verify, certificate, given)
    if not own(given):
        return work(progress)
    return processes.call(work, seconds=timeout, progress=progress, shared=given)


def _verify(
    certificate: dict[str, Any] | str | PathLike[str], axioms: list[Axiom], progress: Progress
) -> Verification:
    known = dict(AXIOMS) | {axiom.name: vetted(axiom) for axiom in axioms}
    try:
        if isinstance(certificate, dict):
            return Verification(check(certificate, known, progress))
        with storage.about(certificate):
            data = storage.parse_json(storage.read_text(certificate, reading.FILE_BYTES))
            return Verification(check(data, known, progress))
    except InvalidError as error:
        return Verification(None, str(error))
