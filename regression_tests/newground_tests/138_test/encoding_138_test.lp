% value-inventing recursion with function terms, bounded through a derived predicate
step(X,Y) :- e(X,Y), X < Y.
path(Y,via(X,P)) :- path(X,P), step(X,Y).
