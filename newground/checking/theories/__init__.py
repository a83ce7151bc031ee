"""Compare programs for clingo-dl and clingcon. Only a program with theory atoms imports this."""
