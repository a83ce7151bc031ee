% one name with several arities and both signs
p(X) :- p(X,Y), not -p(Y).
p :- p(X), -p(X,X).
-p(Y) :- -p(X,Y), X < Y.
