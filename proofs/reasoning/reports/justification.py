"""The answer to "what do these axioms force in this game?", and how it is told."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from proofs.reasoning.proof_search.argument import Argument
from proofs.reasoning.reports.answer import Answer, contradiction_blocks
from shapley import Game, Payoffs
from shapley.document import Block, Document, Paragraph, Section, counted


@dataclass(frozen=True, repr=False, kw_only=True)
class Justification(Answer):
    """The status is `proved`, `impossible` if the axioms were seen to clash, or `unknown`."""

    game: Game
    payoffs: Payoffs | None = None
    argument: Argument | None = None

    def to_json(self) -> dict[str, Any]:
        fixed = self.payoffs.to_json() if self.payoffs else {"baseline": None, "payoffs": None}
        return (
            super().to_json()
            | fixed
            | (self.argument.to_json() if self.argument else {"steps": []})
        )

    def document(self) -> Document:
        return Document("Payoffs from the axioms", list(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        if not self.argument:
            yield from self.opening("the search could not fix the payoffs of this game.")
        elif not self.payoffs:
            yield from self.opening("no rule has them all, so they justify no payoffs.")
            yield from contradiction_blocks(self.argument)
        else:
            yield from self.opening("any rule that has them pays this in the game v.")
            yield from self.payoffs.document().blocks
            yield Section("The games", list(self.argument.game_blocks()))
            yield Section("The steps", list(self.argument.step_blocks()))
            yield Paragraph(f"The checker accepted {counted(len(self.argument.steps), 'step')}.")
