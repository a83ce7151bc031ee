% pseudo-random digraph on n vertices with `density` percent of all edges, plus a path from the start
#const n=8.
#const seed=1.
#const density=50.
vertex(1..n).
start(1).
edge(X,X+1) :- vertex(X), X < n.

% The hash works modulo 32749, so no term leaves 32 bits for n up to 1000.
edge(X,Y) :- vertex(X), vertex(Y), X != Y,
   A = (7919*X + 104729*Y + 15013*(seed\32749)) \ 32749,
   B = (A*A + X*Y) \ 32749,
   H = (B*B + A) \ 32749, H\100 < density.
