% no marker; a dense condition in an aggregate
some :- #count { A : f(A,B), f(B,C), f(C,D), f(D,E), f(E,A) } >= 1.
last(N) :- N = #max { A : f(A,B), f(B,C), f(C,D), f(D,E), f(E,A) }.
