"""The figures of docs/auditing.md: rounding errors, false alarms and power.

Usage: python benchmarks/audit_rates.py [SEEDS]
"""

import sys
from pathlib import Path
from random import Random

from axioms.catalog.domains import all_games
from axioms.counterexamples.evaluation import observe
from axioms.counterexamples.rounding import scale
from axioms.strategies.sampler import Sampler
from axioms.testing import audit
from shapley import rules, shapley_value
from shapley.players import Roster

IMPLEMENTATIONS = Path(__file__).parents[1] / "tests/axioms/testing/implementations.py"
SAMPLERS = {
    "random_orders": 10,
    "one_order": 4,
    "one_player": 4,
    "biased_from_ten": 10,
    "naive_shuffle": 4,
}


def worst_error(formula):
    """As a part of the largest worth, over 20 games of each size from 1 to 12."""
    rng, worst = Random(0), 0
    for n in range(1, 13):
        sampler = Sampler(None, Roster.of(n), all_games, baseline=True)
        for v in (sampler.draw(rng)["v"] for _ in range(20)):
            pairs = zip(observe(formula, v).payoffs, shapley_value(v).values(), strict=True)
            worst = max(worst, *(abs(x - y) / (scale(v) or 1) for x, y in pairs))
    return float(worst)


def main(seeds=25):
    for name in ("table", "kernel", "split_dividends", "single_precision"):
        print(f"{name}: off by at most {worst_error(rules.find(f'{IMPLEMENTATIONS}:{name}')):.0e}")
    for name, players in SAMPLERS.items():
        sampler = f"{IMPLEMENTATIONS}:{name}"
        failed = sum(not audit(sampler, max_players=players, seed=seed) for seed in range(seeds))
        print(f"{name}, up to {players} players: failed {failed} of {seeds} audits", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
