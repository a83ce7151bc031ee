% #external with a body over a rewritten head, which depends on the possible atoms
two(X,Z) :- e(X,Y), e(Y,Z).
#external x(X,Z) : two(X,Z). [true]
seen(X) :- x(X,Z), e(Z,_).
