% Every arc between 6 vertices is possible; five guesses decide which of them are there.
v(1..6).
{ on(0..4) }.
f(X,Y) :- v(X), v(Y), X != Y, on((X*X+2*Y)\5).
