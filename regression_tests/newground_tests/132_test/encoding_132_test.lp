% two atoms of the cycle in one body
p(Z) :- p(X), p(Y), gate(X,Y,Z).
