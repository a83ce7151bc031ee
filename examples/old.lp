% A round trip that visits every node once.
{ next(X,Y) : edge(X,Y) } = 1 :- node(X).
{ next(X,Y) : edge(X,Y) } = 1 :- node(Y).

reach(X,Y) :- next(X,Y).
reach(X,Z) :- reach(X,Y), next(Y,Z).
:- node(X), node(Y), not reach(X,Y).

#show next/2.
