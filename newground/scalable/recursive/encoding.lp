% reachability across pairs of triangles: a recursive body of six atoms
{f(X,Y)} :- edge(X,Y).
r(1).

#program rules.
r(D) :- r(A), f(A,B), f(A,C), f(B,C), f(B,D), f(C,D).
