% Grounds smaller: it is enough to reach every node from one of them.
{ next(X,Y) : edge(X,Y) } = 1 :- node(X).
{ next(X,Y) : edge(X,Y) } = 1 :- node(Y).

start(S) :- S = #min { X : node(X) }.
seen(Y) :- start(X), next(X,Y).
seen(Y) :- seen(X), next(X,Y).
:- node(X), not seen(X).

#show next/2.
