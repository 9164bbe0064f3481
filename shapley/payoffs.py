"""What a rule pays each player."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from shapley.document import Document, Explained, Table, Waterfall
from shapley.document.formula import number
from shapley.game import Game
from shapley.numbers import Worth, exact, exact_text
from shapley.players import Player


class Payoffs(Mapping[Any, Worth], Explained):
    """An exact payoff for each player, on top of the game's `baseline`."""

    def __init__(self, game: Game, amounts: Iterable[Any], title: str = "Payoffs") -> None:
        self.baseline = game.baseline
        self._roster = game.roster
        self._amounts = dict(zip(game.players, map(exact, amounts), strict=True))
        self._title = title

    def __getitem__(self, player: Player) -> Worth:
        if player not in self._amounts:
            player = self._roster.players[self._roster.index(player)]
        return self._amounts[player]

    def __iter__(self) -> Iterator[Player]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def __repr__(self) -> str:
        listed = ", ".join(f"{player!r}: {exact_text(x)}" for player, x in self.items())
        return f"Payoffs({{{listed}}}, baseline={exact_text(self.baseline)})"

    def to_json(self) -> dict[str, Any]:
        payoffs = {str(player): exact_text(amount) for player, amount in self.items()}
        return {"baseline": exact_text(self.baseline), "payoffs": payoffs}

    def document(self) -> Document:
        rows = [("(baseline)", self.baseline), *((str(i), x) for i, x in self.items())]
        total = self.baseline + sum(self.values())
        table = Table(
            ["player", "payoff"],
            [[name, number(amount)] for name, amount in rows],
            align="lr",
            footer=["total", number(total)],
        )
        if hasattr(total, "free_symbols") or any(hasattr(x, "free_symbols") for _, x in rows):
            return Document(self._title, [table])
        return Document(self._title, [table, Waterfall(self.baseline, rows[1:])])
