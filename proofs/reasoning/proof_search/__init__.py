"""The search for a proof.

Axioms become `patterns`, which `matching` instantiates on `pools` of games. `deduction` solves the
facts, `argument` writes the steps, and `search` says which pools to try.
"""
