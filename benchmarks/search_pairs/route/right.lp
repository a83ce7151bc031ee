% the same path, followed backwards under the same name
{ in(X,Y) } :- edge(X,Y).
:- in(X,Y), in(X,Z), Y != Z.
:- in(X,Z), in(Y,Z), X != Y.
reach(X) :- goal(X).
reach(X) :- reach(Y), in(X,Y).
:- start(X), not reach(X).
