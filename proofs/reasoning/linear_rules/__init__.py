"""All linear rules that have some axioms: what each `demands`, their `families`, and examples."""
