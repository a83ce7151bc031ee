dist(1,0). v(1..4).
{e(X,Y)} :- v(X), v(Y), X < Y.
