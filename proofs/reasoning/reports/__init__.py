"""The answers to the three questions, and how each is told."""
