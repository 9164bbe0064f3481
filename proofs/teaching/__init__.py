"""Young's induction on a given game, told as a lesson or set as an exercise."""
