"""Game files, in either format."""

import json
from os import PathLike
from pathlib import Path

from shapley import limits
from shapley.errors import InputError
from shapley.files import storage
from shapley.files.json_game import game_from_json, game_to_json
from shapley.game import Game


def read_game(path: str | PathLike[str]) -> Game:
    with storage.about(path):
        text = storage.read_text(path, limits.FILE_BYTES)
        if Path(path).suffix.lower() == ".json" or text.lstrip().startswith('{"'):
            return game_from_json(storage.parse_json(text))
        from shapley.files.csv_game import game_from_csv

        return game_from_csv(text)


def write_game(v: Game, path: str | PathLike[str]) -> None:
    match Path(path).suffix.lower():
        case ".json":
            storage.write(path, json.dumps(game_to_json(v), indent=2, ensure_ascii=False) + "\n")
        case ".csv":
            from shapley.files.csv_game import game_to_csv

            storage.write(path, game_to_csv(v))
        case _:
            raise InputError(f"{path}: a game file ends in .json or .csv")
