% a robot stays unless it goes elsewhere
time(1..10).
at(X,0) :- init(X).
{ go(Y,T) : loc(Y) } 1 :- time(T).
:- go(Y,T), at(X,T-1), not road(X,Y).
at(Y,T) :- go(Y,T).
away(X,T) :- go(Y,T), loc(X), X != Y.
at(X,T) :- at(X,T-1), time(T), not away(X,T).
