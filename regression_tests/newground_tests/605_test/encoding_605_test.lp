% unsatisfiable: saturation fails because the graph has a two-colouring
col(X,r) ; col(X,g) :- v(X).
sat :- e(X,Y), col(X,C), col(Y,C).
col(X,(r;g)) :- sat, v(X).
:- not sat.
