% #edge over a rewritten head forbids cycles
arc(X,Y) :- e(X,Y), not off(X).
#edge (X,Y) : arc(X,Y).
