"""Reasoning in which the rule is the unknown. The checker has the last word on each proof.

Axioms become `patterns`, which `matching` instantiates on `pools` of games; `deduction` solves the
facts, and `argument` writes the steps. For linear rules, `demands` and `linear` need no pool.
`witnesses` finds the rules that show what does not follow.
"""

from proofs.reasoning.characterization import Characterization, Necessity
from proofs.reasoning.characterizing import characterize
from proofs.reasoning.implication import Implication, implies
from proofs.reasoning.justification import Justification, justify

__all__ = [
    "Characterization",
    "Implication",
    "Justification",
    "Necessity",
    "characterize",
    "implies",
    "justify",
]
