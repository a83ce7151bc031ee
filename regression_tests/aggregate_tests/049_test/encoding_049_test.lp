% recursion through a body set, into a choice head
{p(X)} :- d(X), 2 {p(Y) : d(Y), Y != X; boost(X)}.
