% no triangle: a constraint with three variables
{f(X,Y)} :- edge(X,Y).

#program rules.
:- f(A,B), f(A,C), f(B,C), A != B, B != C, A != C.
