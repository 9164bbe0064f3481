"""Young's theorem.

Two rules with efficiency, symmetry and marginality agree, by induction on complexity. A player
outside some carrier contributes the same in a simpler game, where the rules already agree. The
players in every carrier are interchangeable, and split evenly what efficiency leaves.
"""

from proofs.theorems.chapters.decomposition import (
    complexity,
    complexity_is_not_negative,
    deleting_lowers_complexity,
    dividends,
    dividends_fix_contributions,
    every_game_has_dividends,
    game_of,
)
from proofs.theorems.chapters.existence import (
    shapley_is_efficient,
    shapley_is_monotone,
    shapley_is_symmetric,
    shapley_rule,
    the_formula_is_a_rule,
)
from proofs.theorems.chapters.sums import (
    below,
    sum_of_plus,
    sum_of_zeros,
    sums_of_equal_terms,
    total_is_monotone,
)
from proofs.theorems.definitions import (
    coalition,
    contributes_same,
    efficiency,
    inside,
    interchangeable,
    is_shapley,
    join,
    marginality,
    plus,
    strong_monotonicity,
    symmetry,
)
from proofs.theorems.kernel import comprehension, specialize, universal, witnesses
from proofs.theorems.lemmas import Reasons, arbitrary, hypothesis, lemma
from proofs.theorems.notation import S, T, all_of, among, d, i, implies, ite, j, k, n, phi, psi, v

in_every_carrier = universal(
    "in_every_carrier", [n, d, i], [S], implies(coalition(n, S), d(S) != 0, then=S(i))
)
containing = comprehension("containing", [d, i], S, ite(S(i), d(S), 0))

_game, _simpler = game_of(n, d), game_of(n, containing(d, i))
agree_outside = universal(
    "agree_outside",
    [n, phi, psi, d],
    [i],
    implies(among(i, n), ~in_every_carrier(n, d, i), then=phi(_game)(i) == psi(_game)(i)),
)
_both_share = all_of(efficiency(n, phi), symmetry(n, phi), efficiency(n, psi), symmetry(n, psi))
_both_young = all_of(_both_share, marginality(n, phi), marginality(n, psi))


@lemma(contributes_same(n, _game, _simpler, i))
def other_carriers_do_not_matter() -> Reasons:
    """A player's contributions do not change when the carriers without that player are deleted."""
    before = arbitrary(contributes_same(n, _game, _simpler, i))
    after, kept = join(before, i), containing(d, i)
    left, right = (inside(d, after), inside(kept, before)), (inside(kept, after), inside(d, before))
    yield sums_of_equal_terms(k=n, f=plus(*left), g=plus(*right))
    for first, second in (left, right):
        yield sum_of_plus(k=n, f=first, g=second)


@lemma(implies(in_every_carrier(n, d, i), ~T(i), then=_game(T) == 0))
def common_players_have_a_veto() -> Reasons:
    """A coalition is worth nothing without a player who is in every carrier."""
    yield sum_of_zeros(k=n, g=inside(d, T))


@lemma(
    implies(
        in_every_carrier(n, d, i), in_every_carrier(n, d, j), then=interchangeable(n, _game, i, j)
    )
)
def common_players_are_interchangeable() -> Reasons:
    """Two players who are in every carrier are interchangeable: neither is of use alone."""
    others = arbitrary(interchangeable(n, _game, i, j))
    yield common_players_have_a_veto(i=i, T=join(others, j))
    yield common_players_have_a_veto(i=j, T=join(others, i))


@lemma(
    implies(
        _both_share, agree_outside(n, phi, psi, d), among(i, n), then=phi(_game)(i) <= psi(_game)(i)
    )
)
def neither_rule_pays_more() -> Reasons:
    """If two efficient and symmetric rules agree on the other players, neither pays i more.

    If φ paid i more, it would pay all the common players more, and so pay more in total.
    """
    other = arbitrary(below(n, psi(_game), phi(_game)))
    yield common_players_are_interchangeable(j=other)
    for rule in (phi, psi):
        yield specialize(symmetry(n, rule), _game, i, other)
        yield specialize(efficiency(n, rule), _game)
    yield total_is_monotone(k=n, x=psi(_game), y=phi(_game))


@lemma(
    implies(
        _both_share, agree_outside(n, phi, psi, d), among(i, n), then=phi(_game)(i) == psi(_game)(i)
    )
)
def common_players_split_the_rest() -> Reasons:
    """So the two rules agree on all players."""
    yield neither_rule_pays_more()
    yield neither_rule_pays_more(phi=psi, psi=phi)


@lemma(
    implies(_both_young, complexity(n, d) < k, among(i, n), then=phi(_game)(i) == psi(_game)(i)),
    induction=k,
)
def induction_on_complexity() -> Reasons:
    """Two rules with Young's axioms agree on the game with any given dividends."""
    yield complexity_is_not_negative(k=n)
    outsider = arbitrary(agree_outside(n, phi, psi, d))
    kept = containing(d, outsider)
    yield deleting_lowers_complexity(k=n, f=kept, A=arbitrary(in_every_carrier(n, d, outsider)))
    yield hypothesis(d=kept, i=outsider)
    yield other_carriers_do_not_matter(i=outsider)
    for rule in (phi, psi):
        yield specialize(marginality(n, rule), _game, game_of(n, kept), outsider)
    yield common_players_split_the_rest()


@lemma(implies(_both_young, among(i, n), then=phi(v)(i) == psi(v)(i)))
def at_most_one_rule() -> Reasons:
    """Two rules with efficiency, symmetry and marginality agree on every game."""
    own = dividends(n, v)
    yield every_game_has_dividends()
    yield dividends_fix_contributions(d=own)
    for rule in (phi, psi):
        yield specialize(marginality(n, rule), v, game_of(n, own), i)
    yield induction_on_complexity(d=own, k=complexity(n, own) + 1)


@lemma(implies(strong_monotonicity(n, phi), then=marginality(n, phi)))
def monotonicity_gives_marginality() -> Reasons:
    """Strong monotonicity, used in both directions, gives marginality."""
    one, other, player = witnesses(marginality(n, phi))
    yield specialize(strong_monotonicity(n, phi), one, other, player)
    yield specialize(strong_monotonicity(n, phi), other, one, player)


@lemma(
    implies(
        n >= 0,
        then=all_of(
            all_of(efficiency(n, phi), symmetry(n, phi), strong_monotonicity(n, phi))
            == is_shapley(n, phi),
            all_of(efficiency(n, phi), symmetry(n, phi), marginality(n, phi)) == is_shapley(n, phi),
        ),
    )
)
def youngs_theorem() -> Reasons:
    """A rule has efficiency, symmetry and strong monotonicity exactly if it is the Shapley value.
    The same holds with marginality in place of strong monotonicity.
    """
    for rule in (phi, shapley_rule(n)):
        yield shapley_is_efficient(phi=rule)
        yield shapley_is_symmetric(phi=rule)
        yield shapley_is_monotone(phi=rule)
        yield monotonicity_gives_marginality(phi=rule)
    game, player = witnesses(is_shapley(n, phi))
    yield the_formula_is_a_rule()
    yield at_most_one_rule(psi=shapley_rule(n), v=game, i=player)
