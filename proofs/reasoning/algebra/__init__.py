"""Exact linear algebra for the search: rows, polyhedra and their projections."""
