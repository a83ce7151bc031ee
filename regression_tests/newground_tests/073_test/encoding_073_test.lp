% absolute value, power and the bitwise operators
near(X,Y) :- a(X), a(Y), |X-Y| = 1, X < Y.
bits(X&Y,X?Y,X^Y) :- a(X), a(Y), X > Y.
pow(X) :- a(X), a(Y), 2**X = ~Y+1.
