v(1..5).
e(X,Y) :- v(X), v(Y), X != Y.
