"""Cooperative games, the exact Shapley value, and its rivals."""

from shapley import classic, rules
from shapley.decomposition import Dividends, complexity, dividends
from shapley.errors import InputError, ShapleyError
from shapley.game import Game, unanimity_game
from shapley.payoffs import Payoffs
from shapley.rules import shapley as shapley_value

__all__ = [
    "Dividends",
    "Game",
    "InputError",
    "Payoffs",
    "ShapleyError",
    "classic",
    "complexity",
    "dividends",
    "rules",
    "shapley_value",
    "unanimity_game",
]
