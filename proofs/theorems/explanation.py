"""The parts of a proof's document: the statement, the outline of lemmas, and what is trusted."""

from collections.abc import Sequence
from itertools import groupby

from proofs.theorems.checked import CheckedLemma
from proofs.theorems.lemmas import Lemma
from proofs.theorems.printing import show_clauses, show_statement
from shapley.document import Block, Bullets, Inline, Mark, Paragraph, Section, counted

TRUSTED = (
    "That the definitions say what is meant. Worths and payoffs are real numbers, and the axioms "
    "range over all games with any baseline, so nothing is claimed for a smaller class of games.",
    "That a rule for games on the players 0, …, n − 1 is a rule in the sense of the definitions, "
    "by ignoring every coalition with another member.",
    "The kernel (proofs/theorems/kernel.py and solvers.py), and that its rules are sound.",
    'The answers "unsat" of one solver. Running both z3 and cvc5 leaves either one to trust.',
)


def statement(goal: Lemma) -> list[Block]:
    opening, clauses = show_clauses(goal.statement)
    return [Paragraph(goal.summary), Paragraph(opening), Bullets(clauses)]


def outline(steps: Sequence[CheckedLemma]) -> list[Block]:
    in_order = sorted(steps, key=lambda step: step.lemma.place)
    chapters = groupby(in_order, key=lambda step: step.lemma.chapter)
    return [_chapter(title, list(group)) for title, group in chapters]


def _chapter(title: str, steps: list[CheckedLemma]) -> Block:
    in_words: list[Inline] = [
        step.lemma.summary if step.proved else [Mark("Not proved: ", "unsure"), step.lemma.summary]
        for step in steps
    ]
    formally = Section("Formal statements", [Bullets(list(map(_formal, steps)))], detail=True)
    return Section(title, [Bullets(in_words), formally])


def _formal(step: CheckedLemma) -> Inline:
    cited = ", ".join(lemma.name for lemma in step.lemma.cites) or "the definitions"
    method = "By" if step.lemma.induction is None else "By induction, and"
    reason = f"{method} {cited}." if step.proved else "Not proved."
    return [Mark(step.lemma.name), f". {show_statement(step.statement)}. ", Mark(reason, "quiet")]


def verdict(steps: Sequence[CheckedLemma], solver: str, status: str, reason: str | None) -> Inline:
    done = sum(step.proved for step in steps)
    if status == "proved":
        return [Mark("proved", "good"), f": {solver} discharged {counted(done, 'obligation')}."]
    return [
        Mark("unknown", "unsure"),
        f": {reason}. {counted(done, 'lemma')} had been proved before it.",
    ]
