"""Axioms as a user might write them: under other names, and in other words than the catalog's."""

from axioms import (
    Claim,
    Coalition,
    Game,
    Player,
    Real,
    Rule,
    Vector,
    all_of,
    any_of,
    axiom,
    implies,
)


@axiom
def budget(f: Rule, g: Game) -> Claim:
    return 2 * g(g.players) == sum(2 * f(g)[k] for k in g.players)


@axiom
def twins(f: Rule, g: Game) -> Claim:
    def alike(a, b):
        return all_of(g(S | {a}) == g(S | {b}) for S in g.coalitions(without=[a, b]))

    pairs = [(a, b) for a in g.players for b in g.players if a != b]
    return all_of(implies(alike(a, b), f(g)[a] >= f(g)[b]) for a, b in pairs)


@axiom
def merit(f: Rule, a: Game, b: Game, k: Player) -> Claim:
    better = [a.marginal(k, S) > b.marginal(k, S) for S in a.coalitions(without=k)]
    return any_of([f(a)[k] <= f(b)[k], *better])


@axiom
def idle(f: Rule, g: Game, k: Player) -> Claim:
    if all(g.marginal(k, S) == 0 for S in g.coalitions(without=k)):
        return f(g)[k] == 0
    return True


@axiom
def differences(f: Rule, a: Game, b: Game, k: Player) -> Claim:
    return f(a - b)[k] == f(a)[k] - f(b)[k]


@axiom
def stable(f: Rule, g: Game, y: Vector) -> Claim:
    def core(x):
        enough = (sum(x[i] for i in S) >= g(S) for S in g.coalitions())
        return all_of([sum(x.values()) == g(g.players), *enough])

    return implies(core(y), core(f(g)))


@axiom
def bonus(f: Rule, g: Game, d: Real, T: Coalition, k: Player) -> Claim:
    raised = Game.from_function(g.players, lambda S: g(S) + d if S == T else g(S))
    return k not in T or implies(d > 0, f(raised)[k] >= f(g)[k])


@axiom
def outsiders(f: Rule, g: Game, c: Real, T: Coalition, k: Player) -> Claim:
    return not T or k in T or f(g + Game.from_dividends({T: c}, g.players))[k] == f(g)[k]


@axiom
def tax(f: Rule, g: Game) -> Claim:
    return sum(f(g).values()) == g(g.players) - 1


@axiom
def first_takes_all(f: Rule, g: Game, k: Player) -> Claim:
    return k == min(g.players) or f(g)[k] == 0


@axiom
def lonely_two(f: Rule, g: Game) -> Claim:
    """It binds only a game whose players are not 1 to n."""
    return g.players != (2,) or f(g)[2] == 0


@axiom
def rounded(f: Rule, g: Game) -> Claim:
    return sum(f(g).values()) == g(g.players).limit_denominator(10**9)


@axiom
def squares(f: Rule, g: Game) -> Claim:
    return sum(x * x for x in f(g).values()) <= g(g.players) ** 2
