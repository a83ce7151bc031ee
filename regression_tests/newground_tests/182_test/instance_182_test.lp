v(1..3).
{off(1)}.
{e(X,Y)} :- v(X), v(Y), X != Y.
