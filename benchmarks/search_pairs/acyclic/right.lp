% the same subgraphs, by a closure that doubles
{ keep(X,Y) } :- edge(X,Y).
path(X,Y) :- keep(X,Y).
path(X,Z) :- path(X,Y), path(Y,Z).
:- path(X,X).
