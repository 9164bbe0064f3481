"""Certificates: derivations from axioms, in a form that a small checker can verify.

Trusted are `checker.py` and what it uses: `inference.py`, `cases.py` and `reading.py`.
Provers use `writing.py`.
"""
