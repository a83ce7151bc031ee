% recursion under not and not not is no positive cycle, so the head may support itself
p(X) :- a(X), not #count{Y : p(Y)} < 2.
q :- not not #sum{Y : a(Y), q} >= 3.
