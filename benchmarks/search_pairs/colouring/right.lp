% the same colourings, with a free choice and constraints
{ colour(X,1..3) } :- node(X).
coloured(X) :- colour(X,C).
:- node(X), not coloured(X).
:- colour(X,C), colour(X,D), C < D.
clash(X,Y) :- colour(X,C), colour(Y,C).
:- edge(X,Y), clash(X,Y).
