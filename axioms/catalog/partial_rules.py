"""What is known of catalog rules beyond their code: where they are defined, and what they solve."""

from collections.abc import Callable, Mapping
from itertools import count
from typing import Any

from axioms.domains import Domain, domain
from axioms.logic.claims import Claim, all_of, any_of, implies
from axioms.logic.terms import Variable, unknown
from axioms.parameters import Real, Vector
from axioms.vocabulary import alone
from shapley import Game, rules
from shapley.rules.nonlinear import concessions, gaps


@domain
def nonzero_banzhaf_total(v: Game) -> Claim:
    """The Banzhaf payoffs do not add up to 0."""
    return sum(rules.banzhaf(v).values()) != 0


@domain
def nonzero_stand_alone_total(v: Game) -> Claim:
    """The players' own worths do not add up to 0."""
    return sum(alone(v).values()) != 0


@domain
def quasi_balanced(v: Game) -> Claim:
    """Minimal rights are at most utopia payoffs, and v(N) lies between their totals."""
    gap = gaps(v)
    most = concessions(gap)
    return all_of([*(c >= 0 for c in most), sum(most) >= gap(v.players)])


@domain
def with_imputations(v: Game) -> Claim:
    """There is enough for each to get their own worth: Σ v({i}) ≤ v(N)."""
    to_share: Real = v(v.players) - v.baseline
    return sum(alone(v).values()) <= to_share


_fresh = count()


def _kohlberg(v: Game, x: Vector, *, imputation: bool) -> Claim:
    """x is efficient, and the coalitions with at least any given excess are balanced."""
    u = v.less_baseline()
    proper = [S for S in v.coalitions() if 0 < len(S) < len(v.players)]
    excess = {S: u(S) - sum(x[i] for i in S) for S in proper}

    def is_balanced(level: Any) -> Claim:
        name = f"weight {next(_fresh)}"
        weight = {S: unknown(Variable(name, k)) for k, S in enumerate(proper)}
        covers = [sum(weight[S] for S in proper if i in S) for i in v.players]
        at_floor = {S: imputation and len(S) == 1 and excess[S] == 0 for S in proper}
        return all_of(
            [
                *(cover == covers[0] for cover in covers),
                *(weight[S] >= 0 for S in proper),
                *(implies(excess[S] >= level, weight[S] >= 1) for S in proper),
                *(any_of([excess[S] >= level, at_floor[S], weight[S] <= 0]) for S in proper),
            ]
        )

    floors = [x[i] >= u([i]) for i in v.players] if imputation else []
    return all_of([sum(x.values()) == u(v.players), *floors, *map(is_balanced, excess.values())])


Specification = Callable[[Game, Vector], Claim]

_DOMAINS: Mapping[object, Domain] = {
    rules.normalized_banzhaf: nonzero_banzhaf_total,
    rules.proportional: nonzero_stand_alone_total,
    rules.tau: quasi_balanced,
    rules.nucleolus: with_imputations,
}
_SPECIFICATIONS: Mapping[object, Specification] = {
    rules.nucleolus: lambda v, x: _kohlberg(v, x, imputation=True),
    rules.prenucleolus: lambda v, x: _kohlberg(v, x, imputation=False),
}


def declared_domain(rule: object) -> Domain | None:
    """The games on which a rule says that it is defined, if not all."""
    if isinstance(declared := getattr(rule, "domain", None), Domain):
        return declared
    return _DOMAINS.get(rule) if isinstance(rule, rules.Rule) else None


def specification(rule: object) -> Specification | None:
    """For a rule defined by optimisation: a claim that its payoffs, and no others, can meet."""
    return _SPECIFICATIONS.get(rule) if isinstance(rule, rules.Rule) else None
