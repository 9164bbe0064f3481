"""An axiom's cases, turned round: from the games that the rule is asked about to the arguments.

An axiom speaks of arguments and builds games from them, as additivity builds v + w. Eliminating
the arguments leaves linear relations among the games, by which a pool can be searched.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from axioms.kinds import GAME, PERMUTATION, REAL
from axioms.language import Axiom
from axioms.logic.claims import Claim, Comparison
from axioms.logic.rows import Echelon, Row, combination, substitute
from axioms.logic.terms import ONE, Operation, Payoff, Variable
from axioms.logic.valuation import Substitution, atoms, mentions_payoffs
from axioms.parameters import Arguments, choices, mapped
from axioms.scope import Scope
from proofs.certificates.cases import Case, cases_at, symbols
from proofs.reasoning.algebra.rows import (
    PRIME,
    UNIT,
    Constraint,
    constraint_of,
    number_of,
    residue,
    row_of,
    weight,
)
from proofs.reasoning.proof_search.pools import PoolGame
from shapley import dividends
from shapley.budget import Budget
from shapley.players import Roster

_FACTORS = tuple(map(Fraction, (1, -1, 2, 0)))
"""What is tried for a number that multiplies a game."""


class Slot(NamedTuple):
    """A dividend of one of a pattern's games."""

    game: int
    carrier: int
    kind: str = "slot"  # Keeps it from being equal to a `Payoff`.


class Pattern:
    """A case whose premises are about games only. If `tight`, each ≥ in them must hold with =."""

    def __init__(self, axiom: Axiom, case: Case, scope: Scope, *, tight: bool) -> None:
        self.axiom, self.case = axiom, case
        stated = [Constraint({}, ">") if c is False else c for c in case.conclusions]
        wanted = [constraint_of(c) if isinstance(c, Comparison) else c for c in stated]
        usable = [c for c in wanted if isinstance(c, Constraint) and c.sign != "≠"]
        called = {key.call for c in usable for key in c.row if type(key) is Payoff}
        order = sorted(called, key=lambda k: (-len(case.games[k].players), k))
        games = [case.games[k] for k in order] or [axiom.first_game(case.arguments)]
        self.rosters = [v.roster for v in games]

        equations = [
            row_of(terms.get(c, 0)) | {Slot(k, c): -UNIT}
            for k, terms in enumerate(dividends(v).terms() for v in games)
            for c in range(self.rosters[k].everyone + 1)
        ]
        if not scope.baseline:
            equations += filter(None, (row_of(v.baseline) for v in case.games))
        inequalities: list[Constraint] = []
        self.other_premises: list[Claim] = []
        for premise in case.premises:
            if not isinstance(premise, Comparison) or premise.sign == "≠":
                self.other_premises.append(premise)
            elif (c := constraint_of(premise)).sign == "=" or (tight and c.sign == "≥"):
                equations.append(c.row)
            else:
                inequalities.append(c)
        echelon = Echelon(_pivot)
        self.satisfiable = not any([echelon.add(row) for row in equations])  # noqa: C419
        self.solved = echelon.solution()
        self.inequalities = [Constraint(substitute(r, self.solved), s) for r, s in inequalities]
        renumbered = {
            Payoff(call, p): {Payoff(k, p): UNIT}
            for k, call in enumerate(order)
            for p in range(len(self.rosters[k]))
        }
        values = self.solved | renumbered
        self.conclusions = [Constraint(substitute(row, values), sign) for row, sign in usable]
        self.relations: list[list[Row]] = [[] for _ in games]
        """For each game, the equations that tie it to the earlier ones."""
        for slot, value in self.solved.items():
            if type(slot) is Slot:
                self.relations[slot.game].append(value | {slot: -UNIT})
        self.tests = list(map(_folded, self.relations))
        free = (key for row, _ in self.inequalities for key in row if _is_argument(key))
        self.witnesses = list(dict.fromkeys(free))
        """What must merely exist for the premises to hold, such as a point of the core."""

    def arguments(self, games: Sequence[PoolGame], witnesses: Mapping[Any, Row]) -> Arguments:
        """The axiom's arguments, when its games are these."""
        at = self.substitution(games, witnesses).number

        parameters = self.axiom.parameters
        filled = mapped(parameters, self.case.arguments, lambda x: number_of(row_of(at(x))))
        return {
            k: PoolGame.of(filled[k]) if parameters[k] is GAME else filled[k] for k in parameters
        }

    def substitution(self, games: Sequence[PoolGame], witnesses: Mapping[Any, Row]) -> Substitution:
        return Substitution(
            lambda atom: number_of(at(self.solved.get(atom, {atom: UNIT}), games, witnesses))
        )

    def neighbours(self, v: PoolGame) -> Iterator[PoolGame]:
        """The simplest games that this case relates to `v`, if it applies to `v` at all."""
        if len(self.rosters) > 1 and not test(self.tests[0], 0, v):
            known = [v, *(PoolGame(roster, {}) for roster in self.rosters[1:])]
            for k, roster in enumerate(self.rosters[1:], start=1):
                fixed = (c for c in range(roster.everyone + 1) if Slot(k, c) in self.solved)
                yield PoolGame(roster, {c: at(self.solved[Slot(k, c)], known, {}) for c in fixed})


def at(row: Row, games: Sequence[PoolGame], given: Mapping[Any, Row]) -> Row:
    """A pattern's row for these games. What is neither a slot nor `given` counts as 0."""
    return combination(
        (games[key.game].terms.get(key.carrier, {}), c)
        if type(key) is Slot
        else ({ONE: UNIT} if key == ONE else given.get(key, {}), c)
        for key, c in row.items()
    )


def _folded(relations: list[Row]) -> dict[int, dict[int, int]]:
    """One random combination of the relations stands for them all: by game, then by carrier.

    The constant is put with game 0, under the carrier −1.
    """
    folded: dict[int, dict[int, int]] = {}
    for k, relation in enumerate(relations):
        for key, c in relation.items():
            game, carrier = (0, -1) if key == ONE else key[:2]
            by_carrier = folded.setdefault(game, {})
            by_carrier[carrier] = by_carrier.get(carrier, 0) + weight(("relation", k)) * residue(c)
    return folded


def test(folded: Mapping[int, Mapping[int, int]], game: int, v: PoolGame) -> int:
    """What `v`, in the place of that game, adds to a folded relation."""
    if not (weights := folded.get(game)):
        return 0
    linear = sum(weights[c] * x for c, x in v.fingerprints.items() if c in weights)
    return (linear + weights.get(-1, 0) * weight(ONE)) % PRIME


def _is_argument(key: Any) -> bool:
    return type(key) is Variable and key != ONE


def _pivot(row: Row) -> Any:
    arguments = list(filter(_is_argument, row))
    return arguments[-1] if arguments else max(row.keys() - {ONE}, default=None)


def is_linear(case: Case) -> bool:
    """Whether the games and premises are free of payoffs, and nothing multiplies two unknowns."""
    given = [*case.premises, *(d for v in case.games for d in dividends(v).terms().values())]
    return not any(map(mentions_payoffs, given)) and not any(
        type(atom) is Operation for part in [*given, *case.conclusions] for atom in atoms(part)
    )


def linear_cases(axiom: Axiom, roster: Roster, scope: Scope, budget: Budget) -> Iterator[Case]:
    """The cases that the search can use. Leaving some out can lose a proof, but not add one."""
    general, reals = symbols(axiom, roster, baseline=scope.baseline), axiom.named(REAL)
    for chosen in choices(axiom.parameters, roster):
        budget.left()
        permutations = [chosen[name] for name in axiom.named(PERMUTATION)]
        if len(roster) > 5 and any(sum(i != pi[i] for i in pi) > 2 for pi in permutations):
            continue  # There are too many, and swaps of two players generate the rest.
        found = cases_at(axiom, general | chosen)
        if reals and not all(map(is_linear, found)):
            pinned = (dict(zip(reals, x, strict=True)) for x in product(*[_FACTORS] * len(reals)))
            found = [case for x in pinned for case in cases_at(axiom, general | chosen | x)]
        yield from (c for c in found if is_linear(c) and all(map(scope.has_roster_of, c.games)))
