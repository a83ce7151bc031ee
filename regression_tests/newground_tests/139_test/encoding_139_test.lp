% counting up and down on a cycle, bounded by comparisons
n(X+1) :- n(X), X < 4, not wall(X).
n(Y) :- n(X), Y = X-2, Y > 0.
