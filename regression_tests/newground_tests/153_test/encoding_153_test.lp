% a cycle whose only outside support is an #external atom
#external power(X) : plug(X). [free]
live(X) :- power(X).
live(Y) :- live(X), wire(X,Y).
