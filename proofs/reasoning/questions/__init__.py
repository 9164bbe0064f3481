"""The three questions about a set of axioms: `characterize`, `implies` and `justify`."""
