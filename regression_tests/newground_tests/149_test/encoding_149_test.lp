% a cycle through an anonymous variable, and not not on the same predicate
p(X,Y) :- p(_,X), e(X,Y).
p(0,X) :- root(X), not not p(_,X).
