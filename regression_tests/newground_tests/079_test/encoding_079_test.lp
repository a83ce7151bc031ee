% pools under not, in comparisons and over different arities
p(X) :- a(X), not b(X;X+1).
q(X) :- a(X), X = (1;3).
r(X) :- a(X), b(X;X,X).
