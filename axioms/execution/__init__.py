"""Running a user's rule, axiom, domain or weights on unknown numbers, and meaning the real code.

What runs is a `replica` of the code. In it, a library function is either trusted as it is, or has
a model, or is `opaque` and ends the run. `state` holds the replica to being a function of its
arguments, and `flow` holds it to real runs. `program` puts these together. Nothing is patched.
"""
