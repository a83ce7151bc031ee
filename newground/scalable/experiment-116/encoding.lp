% experiment S4-T4: a rule finds the vertices with four successors, and the instance counts them
{f(X,Y)} :- edge(X,Y).
reach(X) :- start(X).
reach(Y) :- reach(X), f(X,Y).
:- vertex(X), not reach(X).

#program rules.
branching(X) :- f(X,A), f(X,B), f(X,C), f(X,D), A < B, B < C, C < D.
