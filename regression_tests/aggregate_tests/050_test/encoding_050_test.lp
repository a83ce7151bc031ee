% recursive #count with =, and a recursive #sum with only negative weights and an upper bound
p(X) :- d(X), #count{Y : p(Y), Y < X; 0 : s} = X.
q(X) :- d(X), #sum{-Y : q(Y); -1,s : s; -2,t : t} <= -X-1.
