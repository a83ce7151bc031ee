% a Hamiltonian cycle, with counted degrees
node(X) :- edge(X,Y).
node(Y) :- edge(X,Y).
later(Y) :- node(X), node(Y), X < Y.
{ next(X,Y) } :- edge(X,Y).
:- node(X), #count{ Y : next(X,Y) } != 1.
:- node(Y), #count{ X : next(X,Y) } != 1.
seen(Y) :- next(X,Y), not later(X).
seen(Y) :- seen(X), next(X,Y).
:- node(X), not seen(X).
