% tuples are compared lexicographically, and != on tuples is a disjunction
last(X,Y) :- e(X,Y), e(U,V), (U,V) < (X,Y).
:- e(X,Y), e(U,V), (X,Y) != (U,V), X+Y = U+V.
