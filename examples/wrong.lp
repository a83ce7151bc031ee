% Looks like new.lp made shorter, but the trip no longer has to return to its start.
{ next(X,Y) : edge(X,Y) } = 1 :- node(X).

start(S) :- S = #min { X : node(X) }.
seen(X) :- start(X).
seen(Y) :- seen(X), next(X,Y).
:- node(X), not seen(X).

#show next/2.
