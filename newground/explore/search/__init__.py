"""Compare two programs on all instances: search for one that differs, or prove that none does."""
