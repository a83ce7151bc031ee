% no marker; a dense rule with a normal head, read under negation
ring(A) :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A).
plain(X) :- v(X), not ring(X).
