"""The commands that `proofs` adds to the `shapley` program."""
