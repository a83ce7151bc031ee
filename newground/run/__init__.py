"""Find cases, turn them into checks, and run these in workers that have limits."""
