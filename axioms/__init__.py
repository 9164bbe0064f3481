"""Axioms for rules: write one once, then evaluate it, prove it or refute it."""

from axioms.catalog import AXIOMS, DOMAINS
from axioms.catalog.distribution import efficiency
from axioms.catalog.equal_treatment import symmetry
from axioms.catalog.monotonicity import marginality, strong_monotonicity
from axioms.domains import Domain, defined_on, domain
from axioms.language import Axiom, axiom
from axioms.logic.claims import Claim, all_of, any_of, implies, not_
from axioms.parameters import Permutation, Real, Rule, Vector
from axioms.violation import Violation
from axioms.vocabulary import additive, at_least, equal, in_core, interchangeable, is_null
from shapley import Game
from shapley.players import Coalition, Player

__all__ = [
    "AXIOMS",
    "DOMAINS",
    "Axiom",
    "Claim",
    "Coalition",
    "Domain",
    "Game",
    "Permutation",
    "Player",
    "Real",
    "Rule",
    "Vector",
    "Violation",
    "additive",
    "all_of",
    "any_of",
    "at_least",
    "axiom",
    "defined_on",
    "domain",
    "efficiency",
    "equal",
    "implies",
    "in_core",
    "interchangeable",
    "is_null",
    "marginality",
    "not_",
    "strong_monotonicity",
    "symmetry",
]
