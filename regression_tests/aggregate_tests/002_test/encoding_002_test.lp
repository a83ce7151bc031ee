% an assignment feeds the bound of another aggregate
heavy(N) :- N = #count{X : a(X)}, #sum{Y : b(Y)} > N.
