{ in(X) } :- node(X).
:- edge(X,Y), in(X), in(Y).
covered(X) :- edge(X,Y), in(Y).
