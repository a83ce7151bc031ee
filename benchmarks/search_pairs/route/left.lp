% a path from the start to the goal, followed forwards
{ in(X,Y) } :- edge(X,Y).
:- in(X,Y), in(X,Z), Y != Z.
:- in(X,Z), in(Y,Z), X != Y.
reach(X) :- start(X).
reach(Y) :- reach(X), in(X,Y).
:- goal(X), not reach(X).
