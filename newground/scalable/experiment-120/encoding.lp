% experiment S2 as a dense constraint: at most one deleted vertex has disconnected neighbours
{deleted(X)} :- vertex(X).
kept(X) :- vertex(X), not deleted(X).
{colour(X,red); colour(X,green); colour(X,blue)} = 1 :- kept(X).
:- edge(X,Y), colour(X,C), colour(Y,C).

link(X,Y) :- edge(X,Y).
link(Y,X) :- edge(X,Y).
reach(X,X) :- kept(X).
reach(X,Z) :- reach(X,Y), link(Y,Z), kept(Z).

#program rules.
:- deleted(X), link(X,A), link(X,B), kept(A), kept(B), A < B, not reach(A,B),
   deleted(Y), link(Y,C), link(Y,D), kept(C), kept(D), C < D, not reach(C,D), X < Y.
