% variables bound only by comparisons
gap(X) :- 1 < X < 5, not a(X).
pair(X,Y) :- 0 < X, X < Y, Y <= 3, a(X+Y).
