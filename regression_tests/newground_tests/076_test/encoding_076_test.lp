% the total order over #inf, numbers, constants, strings, tuples and #sup
between(Y) :- a(X), a(Y), a(Z), X < Y < Z.
