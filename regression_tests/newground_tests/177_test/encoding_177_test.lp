% markers: two marked parts around #program facts., with facts and guesses in the encoding
#program rules.
far(X,Z) :- e(X,Y), e(Y,Z), not e(X,Z).
#program facts.
v(1..3).
{e(X,Y)} :- v(X), v(Y), X != Y.
#program rules.
:- far(X,Y), far(Y,X), X < Y.
