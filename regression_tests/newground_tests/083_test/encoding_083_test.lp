% a variable whose binding atoms have different, partly disjoint domains
p(X) :- a(X), b(X), e(X,Y), not a(Y).
