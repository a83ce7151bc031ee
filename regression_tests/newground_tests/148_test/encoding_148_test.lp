% a cycle of a binary predicate with swapped arguments and a fact on it
s(X,Y) :- s(Y,X), open(X).
s(X,Z) :- s(X,Y), link(Y,Z).
