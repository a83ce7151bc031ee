% an even loop through negation as the only guess
in(X) :- e(X,Y), not out(X), not in(Y).
out(X) :- e(X,_), not in(X).
