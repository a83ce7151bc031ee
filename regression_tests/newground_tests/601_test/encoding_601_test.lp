% unsatisfiable: the required atom is supported only by a positive loop
r(Y) :- r(X), e(X,Y), not cut(X).
:- not r(3).
