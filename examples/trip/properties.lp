% No node is entered twice, and each reaches itself.
:- next(X,Z), next(Y,Z), X < Y.
path(X,Y) :- next(X,Y).
path(X,Z) :- path(X,Y), next(Y,Z).
:- node(X), not path(X,X).
