d(1..3).
{e(1,2); e(2,3); e(3,2); e(2,1); need(2,2); need(3,3); need(1,3)}.
p(X) :- d(X), q(Y) : need(X,Y).
