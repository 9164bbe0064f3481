"""A proof as a document: the statement, the outline of lemmas, and what is trusted."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from proofs.theorems.printing import show_clauses, show_statement
from shapley.document import Block, Bullets, Document, Inline, Mark, Paragraph, Section, counted

if TYPE_CHECKING:
    from proofs.theorems.proof import CheckedLemma, Proof

TRUSTED = (
    "That the definitions say what is meant. Worths and payoffs are real numbers, and the axioms "
    "range over all games with any baseline, so nothing is claimed for a smaller class of games.",
    "That a rule for games on the players 0, …, n − 1 is a rule in the sense of the definitions, "
    "by ignoring every coalition with another member.",
    "The kernel (proofs/theorems/kernel.py and solvers.py), and that its rules are sound.",
    'The answers "unsat" of one solver. Running both z3 and cvc5 leaves either one to trust.',
)


def explain(proof: Proof) -> Document:
    opening, clauses = show_clauses(proof.goal.statement)
    statement: list[Block] = [Paragraph(proof.goal.summary), Paragraph(opening), Bullets(clauses)]
    steps = sorted(proof.steps, key=lambda step: step.lemma.place)
    chapters = groupby(steps, key=lambda step: step.lemma.chapter)
    return Document(
        f"Theorem {proof.name}: {proof.status}",
        [
            Section("Statement", statement),
            Section("Definitions", [Bullets(proof.definitions)]),
            Section("Outline", [_chapter(title, list(group)) for title, group in chapters]),
            Section("What is trusted", [Bullets(TRUSTED)]),
            Paragraph(_verdict(proof)),
        ],
    )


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


def _verdict(proof: Proof) -> Inline:
    solver, done = proof.settings.solver, sum(step.proved for step in proof.steps)
    if proof.theorem:
        return [Mark("proved", "good"), f": {solver} discharged {counted(done, 'obligation')}."]
    return [
        Mark("unknown", "unsure"),
        f": {proof.reason}. {counted(done, 'lemma')} had been proved before it.",
    ]
