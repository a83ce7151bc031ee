% value-inventing recursion with an aggregate in the body
level(Y,N+1) :- level(X,N), e(X,Y), #count{Z : e(Z,Y)} < 2.
