"""The CSV form of a game: the columns coalition and worth."""

import csv
import io
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from shapley import listing
from shapley.errors import InputError, quoted
from shapley.files.numerals import plainly
from shapley.files.sheet import Sheet, folded, position_of
from shapley.game import Game
from shapley.numbers import exact_text
from shapley.players import Player, size_order

_COLUMNS = ("coalition", "worth")

# Spreadsheets run a cell that starts with one of these signs, unless an apostrophe comes first.
# Counting apostrophes already there as part of the formula makes the guard reversible.
_FORMULA = re.compile(r"'*[-=+@]")


def game_from_csv(text: str) -> Game:
    sheet = Sheet(text, _COLUMNS)
    names = list(map(folded, sheet.names))
    cells, numerals = sheet.read([position_of(name, names) for name in _COLUMNS])
    coalitions = list(map(_unguarded, cells))
    del cells  # A hundred megabytes at 20 players.
    players = listing.players_of(coalitions, in_file=True)
    worths = plainly(list(numerals), sheet.delimiter, listing.naming(coalitions, sheet.place))
    return Game(*listing.by_coalition(coalitions, worths, players, sheet.place))


def game_to_csv(v: Game) -> str:
    """Every worth, smaller coalitions first."""
    worths = v.worths()
    _check_names(v.players)
    names = [""]
    for player in v.players:
        names += [f"{name}+{player}" if name else str(player) for name in names]
    # Spreadsheets in other countries would split a bare name at a semicolon.
    file = io.StringIO()
    writer = csv.writer(
        file, lineterminator="\n", quoting=csv.QUOTE_ALL if ";" in names[-1] else csv.QUOTE_MINIMAL
    )
    writer.writerow(_COLUMNS)
    writer.writerows((_guarded(names[m]), _numeral(worths[m])) for m in size_order(len(v.players)))
    return file.getvalue()


def _guarded(name: str) -> str:
    return f"'{name}" if _FORMULA.match(name) else name


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _numeral(worth: Fraction) -> str:
    """A decimal where a short one is exact, since spreadsheets take 1/2 for a date."""
    if worth.denominator == 1 or 10**15 % worth.denominator:
        return exact_text(worth)
    scaled = exact_text(worth.numerator * (10**15 // worth.denominator))
    return f"{Decimal(f'{scaled}e-15'):f}".rstrip("0")


def _check_names(players: tuple[Player, ...]) -> None:
    """CSV has no list of players, so their types and order must follow from the names alone."""
    names = [unicodedata.normalize("NFC", str(player)) for player in players]
    if not "".join(names).isprintable() or listing.players_of(names, in_file=True) != list(players):
        raise InputError(
            f"CSV cannot hold the players {quoted(list(players))} as they are; save as .json"
        )
