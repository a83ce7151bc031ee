% numbers near the ends of the 32-bit range
far(X,Y) :- a(X), a(Y), X < Y, X/2 + Y/2 <= 0.
