% unsatisfiable: a recursive #count cannot found itself
p(X) :- d(X), #count{Y : p(Y)} >= 2.
:- not p(3).
