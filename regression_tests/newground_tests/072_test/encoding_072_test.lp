% an interval with variable ends under not, in a comparison, and empty
hole(L,H) :- a(L), a(H), not b(L..H).
in(X) :- b(X), a(L), X = L+1..3.
