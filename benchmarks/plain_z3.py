"""The yardstick for verification: Young's axioms for the Shapley value, given straight to z3.

One solver call for each size, axiom and choice of players. Usage: plain_z3.py N
"""

import sys
from itertools import combinations
from math import factorial

import z3


def is_impossible(*constraints: z3.BoolRef) -> bool:
    solver = z3.Solver()
    solver.add(*constraints)
    return solver.check() == z3.unsat


def holds(n: int) -> bool:
    players = range(n)
    coalitions = [frozenset(S) for size in range(n + 1) for S in combinations(players, size)]
    v, w = (
        {S: z3.Real(f"{name}{k}") if S else z3.RealVal(0) for k, S in enumerate(coalitions)}
        for name in "vw"
    )

    def gains(game: dict[frozenset[int], z3.ArithRef], i: int) -> list[tuple[int, z3.ArithRef]]:
        return [(len(S), game[S | {i}] - game[S]) for S in coalitions if i not in S]

    def payoff(game: dict[frozenset[int], z3.ArithRef], i: int) -> z3.ArithRef:
        ways = [factorial(n) // (factorial(s) * factorial(n - s - 1)) for s in range(n)]
        return z3.Sum([z3.Q(1, ways[s]) * gain for s, gain in gains(game, i)])

    paid = [payoff(v, i) for i in players]
    efficient = is_impossible(z3.Sum(paid) != v[coalitions[-1]])
    symmetric = all(
        is_impossible(
            *(v[S | {i}] == v[S | {j}] for S in coalitions if not S & {i, j}), paid[i] != paid[j]
        )
        for i, j in combinations(players, 2)
    )
    monotonic = all(
        is_impossible(
            *(a >= b for (_, a), (_, b) in zip(gains(v, i), gains(w, i), strict=True)),
            paid[i] < payoff(w, i),
        )
        for i in players
    )
    return efficient and symmetric and monotonic


if __name__ == "__main__":
    sys.exit(0 if all(map(holds, range(1, int(sys.argv[1]) + 1))) else 2)
