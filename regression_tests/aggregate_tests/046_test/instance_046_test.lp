d(1..3).
{s(1..3); back(1..3)}.
p(X) :- s(X).
p(X) :- q(X), back(X).
