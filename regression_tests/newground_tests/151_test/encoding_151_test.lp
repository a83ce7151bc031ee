% the cycle is closed by a conditional literal of the instance
q(Y) :- p(X), e(X,Y).
