"""How games look in a document."""

from collections.abc import Mapping, Sequence
from itertools import islice

from shapley.document.formula import Formula, Subscript, coalition, linear_sum, number, symbol
from shapley.document.model import Block, Inline, Mark, Paragraph, Table
from shapley.game import Game
from shapley.numbers import Worth
from shapley.players import Roster, size_key, size_order

MOST_ROWS = 64
_MOST_MEMBERS = 16


def worth_table(games: Mapping[str, Game]) -> Table:
    """Games with the same players, side by side. A large game shows its small coalitions and N."""
    roster = next(iter(games.values())).roster
    masks = list(islice(size_order(len(roster)), MOST_ROWS))

    def line(mask: int) -> list[Inline]:
        members = roster.members(mask)
        name = coalition(members) if len(members) <= 12 else "everyone"
        return [name, *(number(game(members)) for game in games.values())]

    rows = list(map(line, masks))
    if masks[-1] != roster.everyone:
        rows += [["…"] * (len(games) + 1), line(roster.everyone)]
    return Table(["coalition", *map(symbol, games)], rows, align="lr")


def unanimity(roster: Roster, carrier: int) -> Formula:
    """u_S. A carrier with everyone, or nearly everyone of many, is written all or all−a−b."""
    members: Sequence[object] = roster.members(carrier)
    missing = len(roster) - len(members)
    nearly_all = (missing == 0 and len(members) > 2) or (missing <= 5 and len(members) > 6)
    if nearly_all and "all" not in roster.players:
        members = ["−".join(["all", *map(str, roster.members(roster.everyone ^ carrier))])]
    elif len(members) > _MOST_MEMBERS:
        members = [*members[:3], f"({len(members) - 4:,} more)", members[-1]]
    return Subscript(symbol("u"), coalition(members))


def unanimity_sum(roster: Roster, terms: Mapping[int, Worth]) -> Formula:
    """Σ α_S u_S, smaller carriers first."""
    return linear_sum((terms[c], unanimity(roster, c)) for c in sorted(terms, key=size_key))


def left_out(count: int, what: str) -> list[Block]:
    """A note that a listing was cut short, if it was."""
    return [Paragraph(Mark(f"… and {count:,} more {what}.", "quiet"))] if count > 0 else []
