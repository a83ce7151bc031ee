:- #count{ X : start(X) } != 1.
:- #count{ X : goal(X) } != 1.
