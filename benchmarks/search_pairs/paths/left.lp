% a goal is reached, searching forwards from the starts
{ use(X,Y) } :- edge(X,Y).
ahead(X) :- start(X).
ahead(Y) :- ahead(X), use(X,Y).
found :- ahead(X), goal(X).
:- not found.
