"""Certificates: derivations from axioms, in a form that a small checker can verify.

`checker.py` and the `reading.py` that it uses are trusted. Provers use `writing.py`.
"""
