% Neighbours get different colours, and as few colours as possible are used.
{ colour(X,1..4) } = 1 :- node(X).
:- edge(X,Y), colour(X,C), colour(Y,C).
#minimize { 1,C : colour(_,C) }.
#show colour/2.
