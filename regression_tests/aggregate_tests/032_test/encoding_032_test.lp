% global variables from two atoms: only the pairs that the body joins count
common(X,Y) :- a(X), b(Y), X != Y, #count{Z : e(X,Z), e(Y,Z)} >= 2.
