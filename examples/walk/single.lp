% Walk from node 1 to node 4 in exactly h moves.
at(1,0).
{ at(Y,T) : edge(X,Y) } = 1 :- at(X,T-1), T = 1..h.
:- not at(4,h).
#show at/2.
