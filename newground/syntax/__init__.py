"""Reading programs, and what can be said about them without solving."""
