% unsatisfiable: an odd loop over three atoms
p(X) :- e(X,Y), not p(Y).
