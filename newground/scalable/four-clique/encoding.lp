% no four-clique: a constraint with four variables
{f(X,Y)} :- edge(X,Y).

#program rules.
:- f(A,B), f(A,C), f(A,D), f(B,C), f(B,D), f(C,D),
   A != B, A != C, A != D, B != C, B != D, C != D.
