% Every arc between 6 vertices is possible; five inputs decide which of them are there.
v(1..6).
#external on(0..2). [free]
#external on(3). [true]
#external on(4).
f(X,Y) :- v(X), v(Y), X != Y, on((X*X+2*Y)\5).
