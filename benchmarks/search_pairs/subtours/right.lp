% faulty: reachability follows every edge, so subtours get in
vertex(X) :- edge(X,Y).
vertex(Y) :- edge(X,Y).
higher(Y) :- vertex(X), vertex(Y), X < Y.
1 { next(X,Y) : edge(X,Y) } 1 :- vertex(X).
:- next(X,Y), next(Z,Y), X < Z.
reached(Y) :- next(X,Y), not higher(X).
reached(Y) :- reached(X), edge(X,Y).
:- vertex(X), not reached(X).
