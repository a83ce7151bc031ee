% the cycle is closed by a non-convex aggregate of the instance
q(Y) :- p(X), e(X,Y).
