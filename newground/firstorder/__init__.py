"""Proofs on rules with variables, which hold for all instances. Only `smt` imports z3."""
