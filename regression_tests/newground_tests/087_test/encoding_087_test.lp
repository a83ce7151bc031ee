% conditional literals with a global variable, under not, and with an empty condition
sink(X) :- v(X), not e(X,Y) : v(Y).
safe(X) :- v(X), sink(Y) : e(X,Y).
bare :- #false : e(X,Y), X > Y.
