% no marker; a dense rule with arithmetic and classical negation, on a negative cycle
-calm(A+1) :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A), not calm(A+1).
calm(X) :- v(X), X < 4, not -calm(X).
