% unsatisfiable: a rewritten head contradicts its classical negation
-p(Y) :- p(X), e(X,Y).
