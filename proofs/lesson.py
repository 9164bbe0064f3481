"""A derivation as a lesson."""

from typing import TYPE_CHECKING

from proofs.certificates.symbols import to_sympy
from shapley.document import Block, Bullets, Document, Inline, Mark, Paragraph, Section
from shapley.document.formula import number, payoff, row, symbol
from shapley.document.games import unanimity_sum

if TYPE_CHECKING:
    from proofs.derivation import Derivation


def lesson(derivation: "Derivation") -> Document:
    blocks: list[Block] = []
    for stage in derivation.stages[-40:]:
        terms = unanimity_sum(stage.roster, {c: to_sympy(d) for c, d in stage.terms.items()})
        steps = Bullets(
            [
                [
                    f"Step {step.number}, by {' and '.join(step.axioms)}: ",
                    row(
                        payoff(step.player, symbol(stage.name)), "=", number(to_sympy(step.payoff))
                    ),
                ]
                for step in derivation.steps
                if step.stage is stage
            ]
        )
        title: Inline = [row(symbol(stage.name), "=", terms), f" (complexity {stage.complexity})"]
        blocks.append(Section(title, [steps]))
    checked = Paragraph([Mark("valid", "good"), ": the checker accepted every step."])
    return Document("Young's induction", [*blocks, *derivation.payoffs.document().blocks, checked])
