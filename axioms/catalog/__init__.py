"""The built-in axioms and domains, and how they are found by name."""

from collections.abc import Callable, Mapping
from typing import Any

from axioms.catalog import partial_rules
from axioms.catalog.distribution import (
    core_selection,
    efficiency,
    individual_rationality,
    inessential_game,
    positivity,
    standardness,
)
from axioms.catalog.domains import all_games, balanced, convex, monotone, simple, superadditive
from axioms.catalog.equal_treatment import (
    anonymity,
    balanced_contributions,
    desirability,
    differential_marginality,
    fairness,
    symmetry,
)
from axioms.catalog.linearity import additivity, covariance, homogeneity
from axioms.catalog.monotonicity import (
    aggregate_monotonicity,
    coalitional_monotonicity,
    marginality,
    strict_monotonicity,
    strong_monotonicity,
    weak_monotonicity,
)
from axioms.catalog.special_players import (
    a_null_player,
    dummifying_player,
    dummy_player,
    null_player,
    null_player_out,
    nullifying_player,
)
from axioms.domains import Domain
from axioms.language import Axiom
from shapley.errors import InputError, quoted
from shapley.loading import lookup

YOUNG = (efficiency, symmetry, strong_monotonicity)

AXIOMS: Mapping[str, Axiom] = {
    entry.name: entry
    for entry in (
        *YOUNG,
        marginality,
        strict_monotonicity,
        weak_monotonicity,
        coalitional_monotonicity,
        aggregate_monotonicity,
        anonymity,
        desirability,
        fairness,
        differential_marginality,
        balanced_contributions,
        null_player,
        dummy_player,
        nullifying_player,
        dummifying_player,
        a_null_player,
        null_player_out,
        additivity,
        homogeneity,
        covariance,
        inessential_game,
        standardness,
        positivity,
        individual_rationality,
        core_selection,
    )
}

DOMAINS: Mapping[str, Domain] = {
    entry.name: entry for entry in (all_games, monotone, superadditive, convex, simple, balanced)
}

AxiomLike = str | Axiom | Callable[..., Any]
DomainLike = str | Domain | Callable[..., Any]


def find_axiom(axiom: AxiomLike) -> Axiom:
    """An axiom from its catalog name, from `file.py:name` or `module:name`, or from a function."""
    found = lookup(axiom, AXIOMS, "axiom") if isinstance(axiom, str) else axiom
    return found.refreshed() if isinstance(found, Axiom) else Axiom(_function(found, "an axiom"))


def find_domain(domain: DomainLike) -> Domain:
    """A domain, found as an axiom is."""
    found = lookup(domain, DOMAINS, "domain") if isinstance(domain, str) else domain
    if isinstance(found, Domain):
        return found.refreshed()
    return Domain(_function(found, "a domain"))


def _function(found: Any, kind: str) -> Any:
    if not callable(found) or isinstance(found, Axiom | Domain):
        raise InputError(f"{quoted(found)} is not {kind}")
    return found


__all__ = [
    "AXIOMS",
    "DOMAINS",
    "YOUNG",
    "AxiomLike",
    "DomainLike",
    "a_null_player",
    "additivity",
    "aggregate_monotonicity",
    "all_games",
    "anonymity",
    "balanced",
    "balanced_contributions",
    "coalitional_monotonicity",
    "convex",
    "core_selection",
    "covariance",
    "desirability",
    "differential_marginality",
    "dummifying_player",
    "dummy_player",
    "efficiency",
    "fairness",
    "find_axiom",
    "find_domain",
    "homogeneity",
    "individual_rationality",
    "inessential_game",
    "marginality",
    "monotone",
    "null_player",
    "null_player_out",
    "nullifying_player",
    "partial_rules",
    "positivity",
    "simple",
    "standardness",
    "strict_monotonicity",
    "strong_monotonicity",
    "superadditive",
    "symmetry",
    "weak_monotonicity",
]
