"""Deciding whether a rule has an axiom: by proof where possible, and else by sampling."""
