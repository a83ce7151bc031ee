% #show of one sign only, and of a predicate without atoms
-p(X) :- a(X), a(Y), X < Y.
p(X) :- a(X), not -p(X).
#defined ghost/2.
#show -p/1.
#show ghost/2.
