% a cycle over three predicates, of which one rule is in the instance
q(Y) :- p(X), e(X,Y).
r(X) :- q(X), not stop(X).
