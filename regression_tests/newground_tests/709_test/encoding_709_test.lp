% no marker; a dense rule over #external atoms that are free, true and false
ring(A) :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A).
:- ring(1), not ring(2).
