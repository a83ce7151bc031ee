% an assignment feeds an atom, a negative literal and arithmetic
hit(N+1) :- N = #count{X : a(X)}, a(N), not b(N-1).
