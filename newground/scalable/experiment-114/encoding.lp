% experiment S3-T4: in a connected subgraph, a #count forbids two vertices with four successors
{f(X,Y)} :- edge(X,Y).
reach(X) :- start(X).
reach(Y) :- reach(X), f(X,Y).
:- vertex(X), not reach(X).

#program rules.
:- #count{X : f(X,A), f(X,B), f(X,C), f(X,D), A < B, B < C, C < D} >= 2.
