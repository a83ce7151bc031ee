% an acyclic subgraph, by a linear closure
{ keep(X,Y) } :- edge(X,Y).
path(X,Y) :- keep(X,Y).
path(X,Z) :- path(X,Y), keep(Y,Z).
:- path(X,X).
