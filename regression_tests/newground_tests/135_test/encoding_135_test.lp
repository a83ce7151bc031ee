% a positive and a negative cycle through the same predicates
p(Y) :- p(X), e(X,Y), not q(Y).
q(Y) :- p(X), e(X,Y), not p(Y).
