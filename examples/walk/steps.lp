#include <incmode>.
#show at/2.
at(1,0).

#program step(t).
{ at(Y,t) : edge(X,Y) } = 1 :- at(X,t-1).

#program check(t).
:- query(t), not at(4,t).
