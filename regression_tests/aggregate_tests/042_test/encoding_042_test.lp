% recursive non-convex #sum: weights of both signs on the cycle
p :- #sum{1,p : p; -1,q : q} >= 0.
p :- #sum{1 : q} > 0, s.
q :- #sum{1 : p} > 0, t.
