% value-inventing recursion that ends only because the graph is acyclic
dist(Y,N+1) :- dist(X,N), e(X,Y).
