% reachability: a loop away from the start founds nothing
r(Y) :- r(X), e(X,Y).
