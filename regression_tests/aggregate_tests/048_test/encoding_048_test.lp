% recursive non-convex #max with !=
p(1) :- #max{X : p(X)} != 1.
p(2) :- p(1), s.
