"""The one way from a suspect case to a counterexample, for proofs, sampling and audits alike.

`evaluation` replays the case on the real rule, `rounding` says how far floats may be off,
`caution` allows for rounding that was not followed, `shrinking` makes the case small, and
`violation` tells who is wronged.
"""
