% complete digraph on n vertices
#const n=8.
vertex(1..n).
edge(X,Y) :- vertex(X), vertex(Y), X != Y.
