% only the aggregate between the markers is rewritten
few :- #count{X : a(X)} < 2.
#program rules.
heavy :- #sum{X : a(X)} >= 4, not few.
#program base.
top(M) :- heavy, M = #max{X : a(X)}.
