% every cycle of four edges has a chord: a constraint with negative literals
{f(X,Y)} :- edge(X,Y).

#program rules.
:- f(A,B), f(B,C), f(C,D), f(D,A), not f(A,C), not f(B,D), A != C, B != D.
