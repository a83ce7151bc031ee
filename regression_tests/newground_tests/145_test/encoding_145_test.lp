% a bounded choice head on the cycle
{next(X,Y) : e(X,Y)} 1 :- at(X), not goal(X).
at(Y) :- next(_,Y).
