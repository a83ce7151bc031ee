% a disjunction whose members coincide for some instances and stays minimal
in(X) ; in(Y) :- e(X,Y), not skip(X).
