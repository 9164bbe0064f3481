"""A chain of steps, written out for the checker and for people."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from axioms.counterexamples.notation import argument_formula, game_symbol
from axioms.kinds import GAME, Numeric
from axioms.language import Axiom
from axioms.logic.claims import Comparison
from axioms.logic.rows import Row, substitute
from axioms.logic.terms import Payoff
from axioms.parameters import Arguments
from axioms.scope import Scope
from proofs.certificates import writing
from proofs.certificates.cases import Assumptions, parts
from proofs.certificates.symbols import to_sympy
from proofs.certificates.writing import Json
from proofs.reasoning.algebra.rows import (
    UNIT,
    Constraint,
    constraint_of,
    fraction,
    number_of,
    row_of,
)
from proofs.reasoning.proof_search.deduction import Consequence, payoffs_in
from proofs.reasoning.proof_search.pools import Pool, PoolGame
from shapley import Game, dividends
from shapley.document import Block, Inline, Table
from shapley.document import formula as f
from shapley.document.games import MOST_ROWS, left_out, unanimity_sum, worth_table
from shapley.errors import InputError
from shapley.numbers import Worth


class CitedInstance(NamedTuple):
    """One conclusion of an instance, as the checker will find it. Games are by name."""

    axiom: Axiom
    arguments: Arguments
    part: int
    says: Constraint


def simplified(v: Game, assumed: Assumptions) -> PoolGame:
    terms = dividends(v).terms()
    return PoolGame(v.roster, {c: row_of(assumed.simplify(d)) for c, d in terms.items()})


def in_pool(claim: Any, games: Sequence[Game], pool: Pool, assumed: Assumptions) -> Constraint:
    """A conclusion about the payoffs in these games, in the numbering of the pool."""
    if not isinstance(claim, Comparison):
        return Constraint({}, ">")
    row, sign = constraint_of(claim)
    moved = {}
    for key in payoffs_in(row):
        position = pool.position.get(simplified(games[key.call], assumed).key, -1)
        moved[key] = {Payoff(position, key.position): UNIT}
    return Constraint(row_of(assumed.simplify(number_of(substitute(row, moved)))), sign)


class Argument:
    """Steps about the games of a pool. The game `subject`, if there is one, is called v."""

    def __init__(
        self,
        pool: Pool,
        steps: Sequence[Consequence],
        subject: PoolGame | None = None,
        assumed: Assumptions | None = None,
    ) -> None:
        self.pool, self.steps, self.assumed = pool, list(steps), assumed or Assumptions()
        self.games: dict[str, Game] = {"v": subject.game} if subject else {}
        self._names = {subject.key: "v"} if subject else {}
        self._numbers = {fact: k for k, fact in enumerate(steps, start=1)}
        self.citations: dict[Consequence, CitedInstance] = {}
        for step in steps:
            for fact in (*step.by, *step.conversely):
                if fact.match and fact not in self.citations:
                    self.citations[fact] = self._cite(fact)
        self._written = list(map(self._write, steps))

    @property
    def axioms(self) -> list[Axiom]:
        return list(dict.fromkeys(citation.axiom for citation in self.citations.values()))

    def _name(self, member: PoolGame) -> str:
        if member.key not in self._names:
            name = self._names[member.key] = f"v{len(self.games) + ('v' not in self.games)}"
            self.games[name] = member.game
        return self._names[member.key]

    def _cite(self, fact: Consequence) -> CitedInstance:
        """On given games an axiom has fewer parts than in general, so they are counted anew."""
        assert fact.match
        pattern, positions, witnesses = fact.match
        given = pattern.arguments([self.pool.members[k] for k in positions], witnesses)
        named = {k: self._name(x) if isinstance(x, PoolGame) else x for k, x in given.items()}
        games = {k: self.games[named[k]] for k in pattern.axiom.named(GAME)}
        wanted = Constraint(fact.row, fact.sign)
        for part, (called, premises, then) in enumerate(parts(pattern.axiom, given | games)):
            if then is False or isinstance(then, Comparison):
                says = in_pool(then, called, self.pool, self.assumed)
                fits = says == wanted or says.truth is False
                if fits and all(map(self.assumed.entail, premises)):
                    return CitedInstance(pattern.axiom, named, part, says)
        raise InputError(
            f"{pattern.axiom.name} says one thing of games in general and another of a given one: "
            "an axiom must depend on nothing but the values of its arguments"
        )

    def says(self, fact: Consequence) -> Constraint:
        return self.citations[fact].says if fact.match else Constraint(fact.row, fact.sign)

    def _sides(self, row: Row) -> tuple[list[tuple[str, Any, Worth]], Worth]:
        """The payoffs in a row, each with its game, player and multiplier, and the other side."""
        paid = sorted(payoffs_in(row), key=lambda key: (row[key] < 0, key))
        members = self.pool.members
        left = [
            (self._name(members[k]), members[k].roster.players[p], fraction(row[Payoff(k, p)]))
            for k, p in paid
        ]
        return left, number_of({key: -c for key, c in row.items() if type(key) is not Payoff})

    def _write(self, step: Consequence) -> Json:
        if falsehood := next((r for r in step.by if self.says(r).truth is False), None):
            (step.row, step.sign), step.by = self.says(falsehood), {falsehood: UNIT}
        left, right = self._sides(step.row)
        reasons = {"by": step.by} | ({"conversely": step.conversely} if step.conversely else {})
        return {"shows": writing.statement(left, step.sign, right)} | {
            key: [self._reason(fact, fraction(c)) for fact, c in times.items()]
            for key, times in reasons.items()
        }

    def _reason(self, fact: Consequence, times: Worth) -> Json:
        if not fact.match:
            by_premise = fact.premise and writing.by_premise(fact.premise, times)
            return by_premise or writing.by_step(self._numbers[fact], times)
        axiom, arguments, part, _ = self.citations[fact]
        written = {k: axiom.parameters[k].stored(x, writing.number) for k, x in arguments.items()}
        return writing.by_axiom(axiom.name, times, part, **written)

    def certificate(self, scope: Scope, claim: Json) -> Json:
        games = {name: v for name, v in self.games.items() if name != "v"}
        return writing.certificate(scope, claim, games, self._written)

    def proof(self, scope: Scope) -> Json:
        return writing.proof(scope, self.games, self._written)

    def payoffs(self) -> dict[Any, Worth]:
        """What the steps show that the players get in v."""
        sides = [self._sides(step.row) for step in self.steps]
        found = {left[0][1]: right for left, right in sides if left[0][0] == "v"}
        return {i: found[i] for i in self.games["v"].players}

    def to_json(self) -> Json:
        steps = [
            {
                "step": number,
                "shows": written["shows"],
                "axioms": self._axioms_of(step),
                "steps": self._steps_of(step),
            }
            for number, (step, written) in enumerate(zip(self.steps, self._written, strict=True), 1)
        ]
        games = {name: writing.game_by_dividends(v) for name, v in self.games.items()}
        return {"steps": steps, "games": games}

    def _axioms_of(self, step: Consequence) -> list[str]:
        cited = (self.citations[r] for r in (*step.by, *step.conversely) if r.match)
        return list(dict.fromkeys(citation.axiom.name for citation in cited))

    def _steps_of(self, step: Consequence) -> list[int]:
        return sorted({self._numbers[r] for r in (*step.by, *step.conversely) if r.is_step})

    def formula(self, constraint: Constraint) -> f.Formula:
        left, right = self._sides(constraint.row)
        paid = f.linear_sum((c, f.payoff(i, _symbol(name))) for name, i, c in left)
        return f.row(paid, constraint.sign, f.number(to_sympy(right)))

    def instance(self, fact: Consequence) -> Inline:
        """An axiom and its arguments."""
        axiom, arguments, _, _ = self.citations[fact]
        shown: list[Inline] = []
        for name, value in arguments.items():
            kind = axiom.parameters[name]
            if kind is GAME:
                given = _symbol(value)
            else:
                readable = kind.mapped(value, to_sympy) if isinstance(kind, Numeric) else value
                given = argument_formula(kind.printed(readable))
            shown += [", ", f.row(game_symbol(name), "=", given)]
        return [f"{axiom.name} for ", *shown[1:]]

    def reasons(self, step: Consequence) -> str:
        """The axioms and earlier steps that a step uses."""
        axioms, earlier = self._axioms_of(step), self._steps_of(step)
        steps = f"step{'s' * (len(earlier) > 1)} {', '.join(map(str, earlier))}"
        return ", ".join(axioms) + f"; {steps}" * bool(earlier)

    def game_blocks(self) -> Iterator[Block]:
        """A few games of numbers by their worths, and others by their dividends."""
        games = list(self.games.items())
        if len(games) <= 8 and all(v.representation.table.is_rational for _, v in games):
            for players in dict.fromkeys(v.players for _, v in games):
                yield worth_table({name: v for name, v in games if v.players == players})
            return
        rows: list[list[Inline]] = []
        for name, v in games[:MOST_ROWS]:
            terms = {c: to_sympy(d) for c, d in dividends(v).terms().items()}
            rows.append([_symbol(name), f.coalition(v.players), unanimity_sum(v.roster, terms)])
        yield Table(["game", "players", "in unanimity games"], rows)
        yield from left_out(len(games) - MOST_ROWS, "games")

    def step_blocks(self) -> Iterator[Block]:
        rows: list[list[Inline]] = [
            [str(number), self.formula(self.says(step)), self.reasons(step)]
            for number, step in enumerate(self.steps[: 4 * MOST_ROWS], start=1)
        ]
        yield Table(["step", "shows", "by"], rows, align="rl")
        yield from left_out(len(self.steps) - len(rows), "steps")

    def sum_blocks(self) -> Iterator[Block]:
        """The last step as a sum, one instance to a line."""
        last = self.steps[-1]
        rows: list[list[Inline]] = [
            [self.instance(fact), self.formula(self.says(fact)), f.number(fraction(c))]
            for fact, c in list(last.by.items())[:MOST_ROWS]
        ]
        total = ["the sum, which is false", self.formula(self.says(last)), ""]
        yield Table(["instance", "demands", "times"], rows, align="llr", footer=total)
        yield from left_out(len(last.by) - MOST_ROWS, "instances")


def _symbol(name: str) -> f.Formula:
    return f.Subscript(f.symbol("v"), f.Name(name[1:])) if name[1:] else f.symbol("v")
