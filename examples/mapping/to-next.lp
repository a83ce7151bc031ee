next(X,Y) :- previous(Y,X).
