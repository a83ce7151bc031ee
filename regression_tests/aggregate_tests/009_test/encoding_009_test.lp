% the global variable is bound by an assignment or an interval, not by an atom
up(Y) :- a(X), Y = X+1, #count{Z : a(Z), Z >= Y} >= 2.
at(K) :- K = 0..3, #count{Z : a(Z)} = K.
