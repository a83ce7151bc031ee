% aggregates without elements, and aggregates without guards
c(X) :- a(X), #count{} < X.
s(S) :- S = #sum{}, a(1).
m(M) :- M = #min{}, a(2).
free :- #count{X : a(X)}, a(0).
never :- not #sum{X : a(X)}.
