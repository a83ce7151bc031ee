% a subgraph in which no vertex has three successors
{ keep(X,Y) } :- edge(X,Y).
:- keep(X,A), keep(X,B), keep(X,C), A < B, B < C.
