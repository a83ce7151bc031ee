% the source of two paths that meet again: a unary head over four variables
{f(X,Y)} :- edge(X,Y).

#program rules.
source(A) :- f(A,B), f(A,C), f(B,D), f(C,D), B < C, A != D.
