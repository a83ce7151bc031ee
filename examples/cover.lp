% Choose nodes so that each edge has a chosen end.
{ in(X) } :- node(X).
:- edge(X,Y), node(X), node(Y), not in(X), not in(Y).
#show in/1.
