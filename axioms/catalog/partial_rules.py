"""What is known of catalog rules beyond their code: where they are defined, and what they solve."""

from functools import cache
from itertools import combinations
from math import gcd

from axioms.declarations import Specification
from axioms.domains import domain
from axioms.kinds import Real, Vector
from axioms.logic.claims import Claim, all_of, any_of
from axioms.logic.context import Unfollowable
from axioms.vocabulary import alone
from shapley import Game, rules
from shapley.rules.nonlinear import concessions, gaps


@domain(neutral=True)
def nonzero_banzhaf_total(v: Game) -> Claim:
    """The Banzhaf payoffs do not add up to 0."""
    return sum(rules.banzhaf(v).values()) != 0


@domain(neutral=True)
def nonzero_stand_alone_total(v: Game) -> Claim:
    """The players' own worths do not add up to 0."""
    return sum(alone(v).values()) != 0


@domain(neutral=True)
def quasi_balanced(v: Game) -> Claim:
    """Minimal rights are at most utopia payoffs, and v(N) lies between their totals."""
    gap = gaps(v)
    most = concessions(gap)
    return all_of([*(c >= 0 for c in most), sum(most) >= gap(v.players)])


@domain(neutral=True)
def with_imputations(v: Game) -> Claim:
    """There is enough for each to get their own worth: Σ v({i}) ≤ v(N)."""
    to_share: Real = v(v.players) - v.baseline
    return sum(alone(v).values()) <= to_share


@cache
def _transfers(n: int) -> list[list[int]]:
    """The transfers y, with Σ y = 0, that leave as many coalitions' totals unchanged as can be.

    Any other is a sum of those among them that agree with it on who gains and who loses.
    """
    from flint import fmpz_mat

    if n > 6:
        raise Unfollowable("Kohlberg's criterion is too large to solve beyond 6 players")
    halves = [[mask >> k & 1 for k in range(n)] for mask in range(1, 2 ** (n - 1))]
    found = set()
    for fixed in combinations(halves, n - 2) if n > 1 else ():
        basis, dimension = fmpz_mat([[1] * n, *fixed]).nullspace()
        if dimension == 1:
            y = [int(basis[k, 0]) for k in range(n)]
            found |= {tuple(sign * amount // gcd(*y) for amount in y) for sign in (1, -1)}
    return list(map(list, sorted(found)))


def _kohlberg(v: Game, x: Vector, *, imputation: bool) -> Claim:
    """x is efficient, and a transfer that helps a coalition harms one with no smaller excess."""
    u = v.less_baseline()
    excess = {S: u(S) - sum(x[i] for i in S) for S in v.coalitions()}

    def does_not_help(transfer: list[int]) -> Claim:
        y = dict(zip(v.players, transfer, strict=True))
        helped = [excess[S] for S in excess if sum(y[i] for i in S) > 0]
        harmed = [excess[S] for S in excess if sum(y[i] for i in S) < 0]
        barred = [x[i] <= u([i]) for i in v.players if imputation and y[i] < 0]
        return any_of([*barred, *(all_of(worst >= e for e in helped) for worst in harmed)])

    floors = [x[i] >= u([i]) for i in v.players] if imputation else []
    optimal = map(does_not_help, _transfers(len(v.players)))
    return all_of([sum(x.values()) == u(v.players), *floors, *optimal])


def _is_nucleolus(v: Game, x: Vector) -> Claim:
    return _kohlberg(v, x, imputation=True)


def _is_prenucleolus(v: Game, x: Vector) -> Claim:
    return _kohlberg(v, x, imputation=False)


# These facts are claims, which `shapley` knows nothing of. So its rules are given them here.
rules.normalized_banzhaf.domain = nonzero_banzhaf_total
rules.proportional.domain = nonzero_stand_alone_total
rules.tau.domain = quasi_balanced
rules.nucleolus.domain = with_imputations
rules.nucleolus.specification = Specification(_is_nucleolus, neutral=True)
rules.prenucleolus.specification = Specification(_is_prenucleolus, neutral=True)
for _rule in (rules.nucleolus, rules.prenucleolus):
    _rule.specification.name = "Kohlberg's criterion"
