% the atom on the cycle and the test off the cycle must agree on their shared variable
p(Y) :- p(X), e(X,Z), f(Z,Y).
