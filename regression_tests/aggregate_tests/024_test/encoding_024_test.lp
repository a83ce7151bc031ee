% anonymous variables in conditions, positive and under not
sources :- #count{X : e(X,_), not e(_,X)} = 1.
some :- #count{1 : e(_,_), not e(_,3)} > 0.
