% no marker; a dense rule with a disjunctive head, on a head cycle
left; right :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A).
left :- right, on(0).
right :- left, on(1).
