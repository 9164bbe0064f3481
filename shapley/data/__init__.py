"""Games from data: a table of observations, or a model and its background."""

from pathlib import Path

from shapley.data.conditional import explain
from shapley.data.explanation import Explanation

ANIMALS = Path(__file__).with_name("synthetic_animals.csv")
"""1,000 made-up animals. Explaining the danger of row 1 gives the lion game."""

__all__ = ["ANIMALS", "Explanation", "explain"]
