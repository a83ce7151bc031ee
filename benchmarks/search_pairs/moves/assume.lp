:- #count{ X : init(X) } != 1.
:- init(X), not loc(X).
:- road(X,Y), not loc(Y).
