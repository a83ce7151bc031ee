% aggregates over #external atoms that are free, true and false
#external x(X) : d(X). [free]
two :- #count{X : x(X)} >= 2.
total(S) :- S = #sum{X : x(X)}.
