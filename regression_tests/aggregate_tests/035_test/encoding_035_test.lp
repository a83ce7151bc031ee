% a chain of rules, each aggregating over the assignment of the one before
deg(X,D) :- v(X), D = #count{Y : e(X,Y)}.
top(M) :- M = #max{D : deg(_,D)}.
ties(N) :- top(M), N = #count{X : deg(X,M)}.
