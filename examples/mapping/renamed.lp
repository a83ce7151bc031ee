% old.lp, with previous(Y,X) in place of next(X,Y).
{ previous(Y,X) : edge(X,Y) } = 1 :- node(X).
{ previous(Y,X) : edge(X,Y) } = 1 :- node(Y).

reach(X,Y) :- previous(Y,X).
reach(X,Z) :- reach(X,Y), previous(Z,Y).
:- node(X), node(Y), not reach(X,Y).
