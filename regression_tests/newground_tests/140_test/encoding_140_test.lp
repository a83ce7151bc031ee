% a head cycle: shifting the disjunction would lose answer sets
p(X) ; q(X) :- a(X).
p(Y) :- q(X), e(X,Y).
q(Y) :- p(X), e(Y,X).
