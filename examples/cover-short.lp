% The same with a helper, and without asking whether the ends are nodes.
{ in(X) } :- node(X).
covered(X,Y) :- edge(X,Y), 1 { in(X); in(Y) }.
:- edge(X,Y), not covered(X,Y).
#show in/1.
