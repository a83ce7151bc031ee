% a classically negated head that can contradict a derived atom
-p(X) :- e(X,Y), p(Y).
