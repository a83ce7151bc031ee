"""All calls into clingo: parsing, grounding and solving."""
