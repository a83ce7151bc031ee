"""Results for people and for programs. Each report is a function of the results."""
