"""The game: a worth for every coalition of some named players."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from shapley import limits, listing
from shapley.containers import by_label
from shapley.errors import InputError, quoted
from shapley.explained import Explained
from shapley.kernels.limbs import Array
from shapley.numbers import Worth, exact, readable
from shapley.players import Coalition, Members, Player, Roster, size_key
from shapley.representations.dense import Dense, Representation
from shapley.representations.sparse import Sparse

if TYPE_CHECKING:
    from shapley.document.document import Document


@dataclass(frozen=True, eq=False, repr=False)
class Game(Explained):
    """A cooperative game with transferable utility. Build one with a `from_...` method.

    >>> v = Game.from_mapping({(): 1, ("a",): 2, ("b",): 3, ("a", "b"): 10})
    >>> v.players, v(["b", "a"]), v.marginal("a", ["b"])
    (('a', 'b'), Fraction(10, 1), Fraction(7, 1))
    """

    roster: Roster
    representation: Representation

    __array_ufunc__ = None  # So that a numpy number times a game is a game.

    @staticmethod
    def from_mapping(
        worths: Mapping[Any, Any], players: Iterable[Player] | int | None = None
    ) -> "Game":
        """From the worth of every coalition. Only the empty one may be left out, as 0."""
        given = by_label(worths, "the worths")
        return Game(*listing.by_coalition(list(given), list(given.values()), players))

    @staticmethod
    def from_array(
        worths: Sequence[Any] | Array,
        players: Iterable[Player] | int | None = None,
        order: Literal["binary", "size"] = "binary",
    ) -> "Game":
        """From 2^n worths, or 2^n − 1 without the empty coalition.

        In binary order player i is bit i; size order is by size, then lexicographic.
        """
        return Game(*listing.in_order(worths, players, order))

    @staticmethod
    def from_function(
        players: Iterable[Player] | int, worth: Callable[[frozenset[Any]], Any]
    ) -> "Game":
        """From a function of frozensets, called once for each coalition."""
        roster = Roster.of(players)
        return Game(roster, Dense.of(list(map(worth, roster.coalitions()))))

    @staticmethod
    def from_dividends(
        dividends: Mapping[Any, Any], players: Iterable[Player] | int | None = None
    ) -> "Game":
        """The game Σ α_S u_S. It needs no table, so it may have thousands of players."""
        given = by_label(dividends, "the dividends")
        if players is None and isinstance(dividends, Mapping):
            players = getattr(dividends, "players", None)
        roster, terms = listing.by_carrier(list(given), list(given.values()), players)
        return Game(roster, Sparse.of(len(roster), terms.items()))

    @staticmethod
    def from_file(path: str | PathLike[str]) -> "Game":
        """From a CSV or JSON game file."""
        from shapley.files.games import read_game

        return read_game(path)

    @staticmethod
    def from_model(
        model: Callable[[Any], Any],
        instance: Any,
        background: Any,
        players: Iterable[Player] | None = None,
    ) -> "Game":
        """The interventional game: the mean prediction, with absent features from `background`."""
        from shapley.data.interventional import interventional_game

        return interventional_game(model, instance, background, players)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a game file: CSV or JSON, by the file's ending."""
        from shapley.files.games import write_game

        write_game(self, path)

    @property
    def players(self) -> tuple[Any, ...]:
        return self.roster.players

    @property
    def baseline(self) -> Worth:
        """The worth of the empty coalition."""
        return self.representation.at(0)

    def __call__(self, coalition: Members) -> Worth:
        return self.representation.at(self.roster.mask(coalition))

    def coalitions(self, *, without: Members = ()) -> Iterable[Coalition]:
        """Every coalition that has none of the players `without`, in binary order."""
        return self.roster.among(self.roster.everyone & ~self.roster.mask(without)).coalitions()

    def worths(self) -> list[Worth]:
        """Every worth, in binary order."""
        limits.LISTED_PLAYERS.enforce(len(self.players))
        return list(self.representation.table.listed)

    def marginal(self, player: Player, coalition: Members) -> Worth:
        """What `player` adds to `coalition`: v(S + i) − v(S − i)."""
        bit, mask = self.roster.mask((player,)), self.roster.mask(coalition)
        return self.representation.at(mask | bit) - self.representation.at(mask & ~bit)

    def marginals(self, player: Player) -> "Game":
        """All of a player's marginal contributions, as the game S ↦ v(S + i) − v(S) of the rest."""
        bit = self.roster.mask((player,))
        rest = self.roster.among(self.roster.everyone ^ bit)
        return Game(rest, self.representation.marginals(bit))

    def restrict(self, coalition: Members) -> "Game":
        """The subgame of `coalition`. The players keep their order."""
        return self._face(0, self.roster.everyone & ~self.roster.mask(coalition))

    def without(self, coalition: Members) -> "Game":
        """The subgame of the players outside `coalition`."""
        return self._face(0, self.roster.mask(coalition))

    def given(self, coalition: Members) -> "Game":
        """The game S ↦ v(S ∪ coalition) of the players outside `coalition`."""
        return self._face(self.roster.mask(coalition), 0)

    def _face(self, present: int, absent: int) -> "Game":
        rest = self.roster.among(self.roster.everyone & ~(present | absent))
        return Game(rest, self.representation.face(present, absent))

    def permute(self, pi: Mapping[Any, Any]) -> "Game":
        """The game πv with (πv)(πS) = v(S). Players that `pi` does not mention stay put."""
        positions = [self.roster.index(pi.get(i, i)) for i in self.players]
        if len(set(positions)) < len(positions) or not set(pi) <= set(self.players):
            raise InputError(f"{quoted(dict(pi))} is not a permutation of the players")
        return Game(self.roster, self.representation.moved(positions))

    def shift(self, amount: Any) -> "Game":
        """The game with `amount` added to every worth, the baseline included."""
        constant = Sparse.of(len(self.players), [(0, exact(amount))])
        return Game(self.roster, self.representation.plus(constant)) if constant.terms else self

    def less_baseline(self) -> "Game":
        """The game v − v(∅), of which classical theory speaks."""
        return self.shift(-self.baseline)

    def in_order_of(self, other: "Game") -> Representation:
        """These worths with the players numbered as in `other`, which has the same players."""
        if self.players == other.players:
            return self.representation
        if set(self.players) != set(other.players):
            raise InputError(
                f"the games have different players: {quoted(other.players)}, {quoted(self.players)}"
            )
        return self.representation.moved([other.roster.index(i) for i in self.players])

    def __add__(self, other: "Game") -> "Game":
        if not isinstance(other, Game):
            return NotImplemented
        return Game(self.roster, self.representation.plus(other.in_order_of(self)))

    def __radd__(self, zero: Literal[0]) -> "Game":
        return self if zero == 0 else NotImplemented  # Where `sum` starts.

    def __mul__(self, factor: Any) -> "Game":
        return Game(self.roster, self.representation.times(exact(factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> "Game":
        return self.__mul__(1 / exact(divisor))

    def __neg__(self) -> "Game":
        return self * -1

    def __sub__(self, other: "Game") -> "Game":
        return self + -other

    def __eq__(self, other: object) -> bool:
        """Equal games have the same players in the same order, and the same worths."""
        if not isinstance(other, Game) or self.players != other.players:
            return False
        mine, theirs = self.representation, other.representation
        if isinstance(mine, Sparse) and isinstance(theirs, Sparse):
            carriers = mine.terms.keys() | theirs.terms.keys()
            return all(mine.terms.get(c, 0) == theirs.terms.get(c, 0) for c in carriers)
        if mine is theirs:
            return True
        left, right, _ = mine.table.aligned(theirs.table)
        return bool(np.array_equal(left, right))

    def __hash__(self) -> int:
        # A spread of a few worths serves every representation and every size.
        everyone = self.roster.everyone
        masks = range(everyone + 1) if everyone < 32 else (everyone * k // 31 for k in range(32))
        return hash((self.players, *map(self.representation.at, masks)))

    def __repr__(self) -> str:
        held = self.representation
        if isinstance(held, Sparse) and len(held.terms) <= 32:
            method, worths = "from_dividends", held.terms
        elif held.n <= 5:
            method, worths = "from_mapping", dict(enumerate(self.worths()))
        else:
            return f"<Game of {held.n} players, worth {readable(self(self.players))} together>"
        listed = {self.roster.members(m): _literal(worths[m]) for m in sorted(worths, key=size_key)}
        return f"Game.{method}({listed}, players={list(self.players)})"

    def document(self) -> "Document":
        """The table of worths, which `print` and Jupyter show."""
        from shapley.document.results import game_document

        return game_document(self)


def _literal(worth: Worth) -> object:
    if type(worth) is not Fraction:
        return worth
    return worth.numerator if worth.denominator == 1 else str(worth)


def unanimity_game(players: Iterable[Player] | int, carrier: Members) -> Game:
    """The game u_S: worth 1 on the supersets of the carrier S, and 0 elsewhere."""
    roster = Roster.of(players)
    return Game(roster, Sparse(len(roster), {roster.mask(carrier): exact(1)}))
