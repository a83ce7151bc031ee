% #const as a weight, a tuple term and a symbolic bound, defined through another #const
#const w = 2.
#const k = w+1.
#const last = m.
p :- #sum{w,X : a(X); k,w : a(z)} > k+1.
q :- #max{X : a(X)} >= last.
