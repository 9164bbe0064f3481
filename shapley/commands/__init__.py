"""The commands that `shapley` adds to the `shapley` program."""
