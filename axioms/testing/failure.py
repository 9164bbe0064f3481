"""A failed check: the smallest game, what was owed and paid, and a test to paste."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from axioms.violation import Violation, argument_to_json
from shapley import Game, dividends
from shapley.document import Block, Code, Inline, Mark, Paragraph, Table, counted
from shapley.document.formula import number, row, symbol
from shapley.document.games import left_out, unanimity_sum, worth_table
from shapley.document.terminal import plain
from shapley.files.json_game import game_to_json
from shapley.numbers import exact_text

_MOST_PAYOFFS = 12


@dataclass(frozen=True)
class Failure:
    game: Game
    expected: Sequence[Fraction] | None = None
    actual: Sequence[Fraction] | None = None
    """For a sampler, the means. None if the implementation gave no payoffs."""
    tolerance: Fraction = Fraction(0)
    error: str = ""
    violation: Violation | None = None
    notes: Sequence[str] = field(default_factory=tuple)
    test: str = ""

    @property
    def summary(self) -> str:
        if self.error:
            return f"it {self.error}"
        if wrong := self._wrong():
            player, expected, actual = wrong[0]
            return plain([f"player {player} gets ", _shown(actual), ", not ", number(expected)])
        return f"it breaks {self.violation.axiom}" if self.violation else "it is biased"

    def _rows(self) -> list[tuple[Any, Fraction, Fraction]]:
        return list(zip(self.game.players, self.expected or (), self.actual or (), strict=False))

    def _wrong(self) -> list[tuple[Any, Fraction, Fraction]]:
        """The worst first."""
        wrong = [entry for entry in self._rows() if abs(entry[1] - entry[2]) > self.tolerance]
        return sorted(wrong, key=lambda entry: -abs(entry[1] - entry[2]))

    def blocks(self) -> Iterator[Block]:
        v, terms = self.game, dividends(self.game).terms()
        size = f"In this game of {counted(len(v.players), 'player')}, {self.summary}."
        yield Paragraph(" ".join([size, *self.notes]))
        if len(terms) <= 16 and len(v.players) > 3 and sum(map(int.bit_count, terms)) <= 60:
            yield Paragraph(row(symbol("v"), "=", unanimity_sum(v.roster, terms)))
        elif not self.violation or len(v.players) > 3:
            yield worth_table({"v": v})
        if wrong := self._wrong():
            shown = self._rows() if len(v.players) <= _MOST_PAYOFFS else wrong[:_MOST_PAYOFFS]
            rows: list[list[Inline]] = [[str(i), number(x), _shown(y)] for i, x, y in shown]
            yield Table(["player", "expected", "actual"], rows, align="lr")
            yield from left_out(len(wrong) - len(shown), "wrong payoffs")
        if self.violation:
            broken = self.violation
            yield Paragraph([Mark(f"This breaks {broken.axiom}. ", "bad"), broken.definition])
            # The worths of a large game would bury the point.
            yield from (b for b in broken.blocks() if len(v.players) <= 4 or _is_prose(b))
        if self.test:
            yield from (Paragraph("A test to paste:"), Code(self.test))

    def to_json(self) -> dict[str, Any]:
        def by_player(amounts: Sequence[Fraction] | None) -> Any:
            return amounts and argument_to_json(dict(zip(self.game.players, amounts, strict=True)))

        return {
            "game": game_to_json(self.game),
            "expected": by_player(self.expected),
            "actual": by_player(self.actual),
            "axiom": self.violation and self.violation.axiom,
            "violation": self.violation and self.violation.to_json(),
            "notes": list(self.notes),
            "test": self.test,
        }


def _is_prose(block: Block) -> bool:
    return isinstance(block, Paragraph) and not plain(block.content).endswith(":")


def _shown(amount: Fraction) -> Inline:
    """A float with enough digits to show an error that is just past the tolerance."""
    is_float = amount.denominator > 2**20 and amount.denominator.bit_count() == 1
    return f"{float(amount):.12g}" if is_float else number(amount)


def source(value: Any) -> str:
    """Python for a game or for another argument of an axiom."""
    if isinstance(value, Game):
        if not (text := repr(value)).startswith("Game."):
            text = f"Game.from_array({list(map(exact_text, value.worths()))}, {value.players})"
        n = len(value.players)
        return text.replace(f"players={list(range(1, n + 1))})", f"players={n})")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {source(x)}" for key, x in value.items()) + "}"
    if isinstance(value, Fraction):
        return repr(value.numerator if value.denominator == 1 else exact_text(value))
    return repr(sorted(value, key=str) if isinstance(value, frozenset) else value)
