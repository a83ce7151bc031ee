% unsatisfiable: the required head has a witness for each literal but none for all
p(X) :- e(X,Y), a(Y).
:- not p(1).
