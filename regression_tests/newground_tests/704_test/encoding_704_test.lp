% no marker; a dense rule with a head aggregate, and one with a negated head
#sum { 1 : x; 2 : y } >= 2 :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A).
not x :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A), not f(A,C), on(0).
