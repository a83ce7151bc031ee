"""Measure what each mode costs, beside plain clingo."""
