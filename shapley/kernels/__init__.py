"""Exact vectorised passes over a table of 2^n worths."""
