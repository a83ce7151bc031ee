% A subgraph with no four-clique. As written, the constraint grounds to n^4 rules.
#const n=30.
vertex(1..n).
edge(X,Y) :- vertex(X), vertex(Y), X != Y.
{ f(X,Y) } :- edge(X,Y).
:- f(A,B), f(A,C), f(A,D), f(B,C), f(B,D), f(C,D).
