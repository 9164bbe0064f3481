"""Game files, in either format."""

import json
import re
from numbers import Rational
from os import PathLike
from pathlib import Path

from shapley import limits
from shapley.errors import InputError
from shapley.files import storage
from shapley.files.csv_game import game_from_csv, game_to_csv
from shapley.files.json_game import game_from_json, game_to_json
from shapley.game import Game
from shapley.representations.dense import Dense
from shapley.representations.sparse import Sparse


def read_game(path: str | PathLike[str]) -> Game:
    with storage.about(path):
        text = storage.read_text(path, limits.FILE_BYTES)
        if Path(path).suffix.lower() == ".json" or re.match(r'\s*\{\s*"', text):
            # Decimals stay text until they are read in bulk, with their coalitions to name.
            return game_from_json(storage.parse_json(text, decimal=str))
        return game_from_csv(text)


def format_of(path: str | PathLike[str]) -> str:
    """The ending of a game file that is to be written."""
    if (ending := Path(path).suffix.lower()) not in (".json", ".csv"):
        raise InputError("a game file ends in .json or .csv")
    return ending


def write_game(v: Game, path: str | PathLike[str]) -> None:
    """Write `v` so that it reads back as the same game."""
    with storage.about(path):
        ending = format_of(path)
        if not _is_numeric(v):
            raise InputError("a game file holds numbers, and this game has symbols")
        if ending == ".csv":
            text = game_to_csv(v)
        else:
            text = json.dumps(game_to_json(v), indent=2, ensure_ascii=False) + "\n"
    storage.write(path, text)


def _is_numeric(v: Game) -> bool:
    held = v.representation
    if isinstance(held, Sparse):
        return all(isinstance(dividend, Rational) for dividend in held.terms.values())
    return not isinstance(held, Dense) or held.is_rational
