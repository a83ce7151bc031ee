% the first corner of a triangle: a unary head over three variables
{f(X,Y)} :- edge(X,Y).

#program rules.
c(A) :- f(A,B), f(A,C), f(B,C), A != B, B != C, A != C.
