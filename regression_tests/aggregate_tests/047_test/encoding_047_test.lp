% saturation through a recursive #count: every choice of sides leaves two on the left
l(X) ; r(X) :- a(X).
sat :- #count{X : l(X); X : r(X), pinned(X)} >= 2.
l(X) :- sat, a(X).
r(X) :- sat, a(X).
