% a disjunction with a negated member, and one with a guessed condition
p(X) ; not q(X) :- e(X,Y), q(Y).
pick(Y) : e(X,Y) :- p(X), X > 1.
