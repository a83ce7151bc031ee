% a cycle through classical negation
-p(Y) :- p(X), e(X,Y).
p(Y) :- -p(X), e(X,Y).
