% a robot stays unless it moves
time(1..10).
at(X,0) :- init(X).
{ go(Y,T) : loc(Y) } 1 :- time(T).
:- go(Y,T), at(X,T-1), not road(X,Y).
at(Y,T) :- go(Y,T).
moved(T) :- go(Y,T).
at(X,T) :- at(X,T-1), time(T), not moved(T).
