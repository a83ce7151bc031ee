% a guard that is a term over the assigned variable, and an assignment with a second guard
half(H) :- 2*H = #sum{X : a(X)}.
few(N) :- N = #count{X : a(X)} < 3.
shift(N) :- #count{X : a(X)} = N+1.
