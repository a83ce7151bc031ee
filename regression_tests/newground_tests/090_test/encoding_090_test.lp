% heads with constants, repeated variables and function terms
p(X,X,k) :- e(X,Y), e(Y,X).
p(X,f(Y),(X,Y)) :- e(X,Y), not e(Y,Y).
