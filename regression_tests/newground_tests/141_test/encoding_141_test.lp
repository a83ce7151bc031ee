% saturation: sat holds exactly if the guessed graph has no two-colouring
col(X,r) ; col(X,g) :- v(X).
sat :- e(X,Y), col(X,C), col(Y,C).
col(X,(r;g)) :- sat, v(X).
:- not sat.
