"""Problem sheets."""

from proofs.teaching.exercise import Exercise, Solution, exercise

__all__ = ["Exercise", "Solution", "exercise"]
