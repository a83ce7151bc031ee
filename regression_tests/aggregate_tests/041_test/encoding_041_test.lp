% recursive convex #count with two guards
p(X) :- a(X), 1 <= #count{Y : p(Y), Y != X} <= 2.
