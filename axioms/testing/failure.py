"""A failed check: the smallest game, the expected and actual payoffs, and a test to paste."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from axioms.counterexamples.notation import game_symbol
from axioms.counterexamples.violation import Violation, argument_to_json
from shapley import Game, dividends
from shapley.document import Block, Code, Inline, Mark, Paragraph, Table, counted
from shapley.document.formula import number, row
from shapley.document.games import left_out, unanimity_sum, worth_table
from shapley.document.terminal import plain
from shapley.errors import LimitError
from shapley.files.json_game import game_to_json
from shapley.limits import Limit

_MOST_PAYOFFS = 12
_MOST_TABULATED = 4
_SHOWN_DIVIDENDS = Limit(16, "dividends to show")


@dataclass(frozen=True)
class Failure:
    game: Game
    expected: Sequence[Fraction] | None = None
    actual: Sequence[Fraction] | None = None
    """For a sampler, the means. None if the implementation gave no payoffs."""
    tolerance: Fraction = Fraction(0)
    error: str = ""
    violation: Violation | None = None
    notes: Sequence[str] = ()
    test: str = ""
    wrong_baseline: Fraction | None = None
    """The baseline that came with the payoffs, if it is not the game's."""

    @property
    def summary(self) -> str:
        if self.error:
            return f"it {self.error}"
        if self.wrong_baseline is not None:
            reported, right = _shown(self.wrong_baseline), number(self.game.baseline)
            return plain(["it reports the baseline ", reported, ", not ", right])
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
        v, broken = self.game, self.violation
        n = len(v.players)
        related = broken.payoffs.items() if broken else ()
        name = next((name for name, (game, _) in related if game == v), "v")
        opening = f"In the game {name} of {counted(n, 'player')}, {self.summary}."
        if self.wrong_baseline is not None:
            opening += " So the payoffs and the baseline do not add up as they should."
        yield Paragraph(" ".join([opening, *self.notes]))
        is_tabulated_below = broken and n <= _MOST_TABULATED
        if n > 3 and (terms := _few_dividends(v)) is not None:
            yield Paragraph(row(game_symbol(name), "=", unanimity_sum(v.roster, terms)))
        elif n <= _MOST_TABULATED and not is_tabulated_below:
            yield worth_table({name: v})
        if wrong := self._wrong():
            shown = self._rows() if len(v.players) <= _MOST_PAYOFFS else wrong[:_MOST_PAYOFFS]
            rows: list[list[Inline]] = [[str(i), number(x), _shown(y)] for i, x, y in shown]
            yield Table(["player", "expected", "actual"], rows, align="lr")
            yield from left_out(len(wrong) - len(shown), "wrong payoffs")
        if broken:
            yield Paragraph([Mark(f"This breaks {broken.axiom}. ", "bad"), broken.definition])
            # In a large game, all but the closing sentence would bury the point.
            if n <= _MOST_PAYOFFS:
                blocks = list(broken.blocks())
                yield from blocks if is_tabulated_below else blocks[-1:]
        if self.test:
            yield from (Paragraph("A test to paste:"), Code(self.test))

    def to_json(self) -> dict[str, Any]:
        def by_player(amounts: Sequence[Fraction] | None) -> Any:
            return amounts and argument_to_json(dict(zip(self.game.players, amounts, strict=True)))

        return {
            "game": game_to_json(self.game),
            "expected": by_player(self.expected),
            "actual": by_player(self.actual),
            "wrong_baseline": argument_to_json(self.wrong_baseline),
            "axiom": self.violation and self.violation.axiom,
            "violation": self.violation and self.violation.to_json(),
            "notes": list(self.notes),
            "test": self.test,
        }


def _few_dividends(v: Game) -> dict[int, Fraction] | None:
    """The dividends, unless they are too many to show or to compute."""
    with suppress(LimitError):
        return dividends(v).terms(_SHOWN_DIVIDENDS)
    return None


def _shown(amount: Fraction) -> Inline:
    """A float with enough digits to show an error that is just past the tolerance."""
    is_float = amount.denominator > 2**20 and amount.denominator.bit_count() == 1
    return f"{float(amount):.12g}" if is_float and abs(amount) < 2**53 else number(amount)
