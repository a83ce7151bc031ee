% experiment S3-T4 as one dense constraint: no two vertices have four successors each
{f(X,Y)} :- edge(X,Y).
reach(X) :- start(X).
reach(Y) :- reach(X), f(X,Y).
:- vertex(X), not reach(X).

#program rules.
:- f(X,A), f(X,B), f(X,C), f(X,D), A < B, B < C, C < D,
   f(Y,E), f(Y,F), f(Y,G), f(Y,H), E < F, F < G, G < H, X < Y.
