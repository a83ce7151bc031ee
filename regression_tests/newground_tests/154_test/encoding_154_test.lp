% a constraint over a recursive predicate: Hamiltonian cycles
{go(X,Y) : e(X,Y)} = 1 :- v(X).
:- go(X,Z), go(Y,Z), X < Y.
seen(Y) :- go(1,Y).
seen(Y) :- seen(X), go(X,Y).
:- v(X), not seen(X).
