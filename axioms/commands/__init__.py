"""The commands that `axioms` adds to the `shapley` program."""
