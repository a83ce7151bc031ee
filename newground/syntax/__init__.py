"""Programs, rules and terms as plain values, and what can be said about them without clingo."""
