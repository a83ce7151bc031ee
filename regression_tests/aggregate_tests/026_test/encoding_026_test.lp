% head aggregates #sum and #max, with an aggregate in the body
2 <= #sum{X : p(X) : d(X)} <= 4 :- #count{Y : a(Y)} >= 2.
#max{X : q(X) : a(X)} = 2 :- #sum{Y : p(Y)} > 3.
