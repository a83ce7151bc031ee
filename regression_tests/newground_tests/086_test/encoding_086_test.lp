% ternary atoms with permuted and repeated arguments, and constants among them
rot(X,Z) :- t(X,Y,Z), t(Y,Z,X), not t(X,X,Y).
:- t(X,X,2), t(2,Y,X), X != Y.
