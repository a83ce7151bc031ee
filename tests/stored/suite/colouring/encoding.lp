% Neighbours get different colours.
#const colours=2.
{ colour(X,1..colours) } = 1 :- node(X).
node(X) :- edge(X,_).
node(Y) :- edge(_,Y).
:- edge(X,Y), #count { C : colour(X,C), colour(Y,C) } >= 1.
