"""Verifying a certificate, and saying what it proved."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

from axioms.catalog import AXIOMS, AxiomLike, find_axiom
from axioms.language import Axiom
from axioms.logic.context import Unfollowable
from axioms.logic.terms import Term
from axioms.verification.purity import Reach
from proofs.certificates import reading, writing
from proofs.certificates.checker import Established, InvalidError, check
from proofs.certificates.symbols import dividend_symbol, to_sympy
from shapley import Game, dividends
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
from shapley.errors import InputError, quoted
from shapley.files import storage
from shapley.players import Roster
from shapley.progress import Progress, silent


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
            "players": len(shown.players),
            "labels": list(shown.players),
            "game": shown.game and writing.payoffs_claim("v", shown.game, shown.payoffs)["game"],
            "steps": shown.steps,
            "payoffs": {str(i): writing.number(x) for i, x in shown.payoffs.items()},
        }

    def document(self) -> Document:
        if not (shown := self.established):
            return Document("Certificate", [Paragraph([Mark("invalid", "bad"), f": {self.fault}"])])
        games = "any baseline" if shown.uses_baselines else "v(∅) = 0"
        among = f"up to {counted(len(shown.players), 'player')}"
        if shown.players != Roster.of(len(shown.players)).players:
            among = f"players among {quoted(list(shown.players))}"
        lead = (
            f": {counted(shown.steps, 'step')} checked in exact arithmetic. Take these axioms, for "
            f"all real games of {among} with {games}:"
        )
        blocks: list[Block] = [Paragraph([Mark("valid", "good"), lead])]
        blocks.append(Bullets(list(map(stated, shown.axioms)) or ["none"]))
        if shown.game:
            blocks += _payoffs(shown.game, shown)
        elif shown.consequence:
            then = "Every rule that has them also has this one, on those games with v(∅) = 0:"
            blocks += [Paragraph(then), Bullets([stated(shown.consequence)])]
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
    forms = {c: d.coefficients() for c, d in terms.items() if type(d) is Term}
    named = {dividend_symbol(v.roster, c): form for c, form in forms.items() if c}
    own_symbols = [atom for atom, form in named.items() if form == {atom: 1}]
    game: Block
    if not forms:
        game = worth_table({"v": v})
    elif len(own_symbols) == 2 ** len(v.players) - 1:
        game = Paragraph(
            "The dividend of each coalition S is the symbol α_S: the game is any game."
        )
    else:
        written = unanimity_sum(v.roster, {c: to_sympy(d) for c, d in terms.items()})
        game = Paragraph(row(symbol("v"), "=", written))
    rows = [[str(i), number(to_sympy(x))] for i, x in list(shown.payoffs.items())[:MOST_ROWS]]
    return [
        game,
        Paragraph("In this game, every rule that has those axioms pays:"),
        Table(["player", "payoff"], [*rows], align="l" if forms else "lr"),
        *left_out(len(shown.payoffs) - MOST_ROWS, "players"),
    ]


def pure(axiom: Axiom) -> Axiom:
    """An axiom that could tell symbols from numbers would not mean on them what it says."""
    try:
        Reach(axiom)
    except Unfollowable as obstacle:
        raise InputError(f"{axiom.name} cannot be used in a proof: it {obstacle}") from None
    return axiom


def verify(
    certificate: dict[str, Any] | str | PathLike[str],
    axioms: Iterable[AxiomLike] = (),
    *,
    progress: Progress = silent,
) -> Verification:
    """Check a certificate or its file. `axioms` are your own, if it uses any."""
    known = dict(AXIOMS) | {axiom.name: pure(axiom) for axiom in map(find_axiom, axioms)}
    try:
        if isinstance(certificate, dict):
            return Verification(check(certificate, known, progress))
        with storage.about(certificate):
            data = storage.parse_json(storage.read_text(certificate, reading.FILE_BYTES))
            return Verification(check(data, known, progress))
    except InvalidError as error:
        return Verification(None, str(error))
