"""From cases, settings and options to a plan of checks, and from the plan to results."""
