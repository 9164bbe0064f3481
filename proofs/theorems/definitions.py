"""What the theorems mean. No other definition has to be read to trust them.

The players are 0, …, n − 1. A coalition is a set of integers, a game gives a real worth to every
coalition, ∅ included, and a rule gives a payoff ``phi(v)(i)`` to each player of each game. The
axioms look only at coalitions of the n players, so a textbook's rule is one that ignores the rest.
"""

from proofs.theorems.kernel import abbreviation, build, comprehension, recursion, universal
from proofs.theorems.notation import (
    FALSE,
    A,
    S,
    T,
    among,
    d,
    g,
    i,
    implies,
    ite,
    j,
    k,
    n,
    phi,
    real,
    s,
    v,
    w,
    x,
)

# Coalitions

empty = comprehension("empty", [], j, FALSE)()
players = comprehension("players", [n], j, among(j, n))
join = comprehension("join", [S, i], j, S(j) | (j == i))
leave = comprehension("leave", [S, i], j, S(j) & (j != i))
subset = universal("subset", [S, T], [j], implies(S(j), then=T(j)))
coalition = abbreviation("coalition", [n, S], subset(S, players(n)))
size = recursion("size", [k, S], build(0), lambda size: size(k - 1, S) + ite(S(k - 1), 1, 0))

# Sums: x(0) + … + x(k − 1), and g(S) over the subsets S of {0, …, k − 1}, without and with k − 1

total = recursion("total", [k, x], real(0), lambda total: total(k - 1, x) + x(k - 1))
joined = comprehension("joined", [g, i], S, g(join(S, i)))
subset_sum = recursion(
    "subset_sum", [k, g], g(empty), lambda sum: sum(k - 1, g) + sum(k - 1, joined(g, k - 1))
)

# The Shapley value

factorial = recursion("factorial", [k], real(1), lambda factorial: k * factorial(k - 1))
weight = abbreviation("weight", [n, s], factorial(s) * factorial(n - 1 - s) / factorial(n))
marginal = comprehension("marginal", [v, i], S, v(join(S, i)) - v(S))
weighted_marginal = comprehension(
    "weighted_marginal", [n, v, i], S, ite(S(i), 0, weight(n, size(n, S)) * marginal(v, i)(S))
)
shapley_value = comprehension("shapley_value", [n, v], i, subset_sum(n, weighted_marginal(n, v, i)))
is_shapley = universal(
    "is_shapley", [n, phi], [v, i], implies(among(i, n), then=phi(v)(i) == shapley_value(n, v)(i))
)

# The premises of the axioms

_without_i = coalition(n, S) & ~S(i)
interchangeable = universal(
    "interchangeable",
    [n, v, i, j],
    [S],
    implies(_without_i, ~S(j), then=v(join(S, i)) == v(join(S, j))),
)
contributes_more = universal(
    "contributes_more",
    [n, v, w, i],
    [S],
    implies(_without_i, then=marginal(v, i)(S) >= marginal(w, i)(S)),
)
contributes_same = universal(
    "contributes_same",
    [n, v, w, i],
    [S],
    implies(_without_i, then=marginal(v, i)(S) == marginal(w, i)(S)),
)
null = universal("null", [n, v, i], [S], implies(_without_i, then=marginal(v, i)(S) == 0))
plus = comprehension("plus", [v, w], S, v(S) + w(S))

# The axioms

efficiency = universal("efficiency", [n, phi], [v], v(empty) + total(n, phi(v)) == v(players(n)))
symmetry = universal(
    "symmetry",
    [n, phi],
    [v, i, j],
    implies(among(i, n), among(j, n), interchangeable(n, v, i, j), then=phi(v)(i) == phi(v)(j)),
)
strong_monotonicity = universal(
    "strong_monotonicity",
    [n, phi],
    [v, w, i],
    implies(among(i, n), contributes_more(n, v, w, i), then=phi(v)(i) >= phi(w)(i)),
)
marginality = universal(
    "marginality",
    [n, phi],
    [v, w, i],
    implies(among(i, n), contributes_same(n, v, w, i), then=phi(v)(i) == phi(w)(i)),
)
null_player = universal(
    "null_player", [n, phi], [v, i], implies(among(i, n), null(n, v, i), then=phi(v)(i) == 0)
)
additivity = universal(
    "additivity",
    [n, phi],
    [v, w, i],
    implies(among(i, n), then=phi(plus(v, w))(i) == phi(v)(i) + phi(w)(i)),
)

# Dividends: each worth is the sum of the dividends inside it, and members split a dividend evenly

inside = comprehension("inside", [d, T], S, ite(subset(S, T), d(S), 0))
has_dividends = universal(
    "has_dividends",
    [n, v, d],
    [T],
    implies(coalition(n, T), then=v(T) == subset_sum(n, inside(d, T))),
)
share = comprehension("share", [n, d, i], S, ite(S(i), d(S) / size(n, S), 0))

# Orders of arrival. For a coalition A of k players that has i, over_orders(k, n, v, i)(A) adds up
# what i contributes on arrival in each of the k! orders of A. In (k − 1)! of them i comes last.
# In the others some j comes last, after an order of A − j.

other_last = comprehension("other_last", [g, A, i], j, ite(leave(A, i)(j), g(leave(A, j)), 0))
by_last_arrival = comprehension(
    "by_last_arrival",
    [k, n, v, i, g],
    A,
    factorial(k - 1) * marginal(v, i)(leave(A, i)) + total(n, other_last(g, A, i)),
)
zero = comprehension("zero", [], S, real(0))()
over_orders = recursion(
    "over_orders",
    [k, n, v, i],
    zero,
    lambda over: by_last_arrival(k, n, v, i, over(k - 1, n, v, i)),
)
