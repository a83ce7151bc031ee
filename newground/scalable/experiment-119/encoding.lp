% experiment S2: delete vertices and colour the rest; a #count lets one deletion part its neighbours
{deleted(X)} :- vertex(X).
kept(X) :- vertex(X), not deleted(X).
{colour(X,red); colour(X,green); colour(X,blue)} = 1 :- kept(X).
:- edge(X,Y), colour(X,C), colour(Y,C).

link(X,Y) :- edge(X,Y).
link(Y,X) :- edge(X,Y).
reach(X,X) :- kept(X).
reach(X,Z) :- reach(X,Y), link(Y,Z), kept(Z).

#program rules.
:- #count{X : deleted(X), link(X,A), link(X,B), kept(A), kept(B), A < B, not reach(A,B)} >= 2.
