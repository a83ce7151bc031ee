{ in(X) } :- node(X).
clash(X,Y) :- edge(X,Y), in(X), in(Y).
:- clash(_,_).
out(X) :- node(X), not in(X).
covered(X) :- out(X), edge(X,Y), in(Y).
