% the cycle through the aggregate is closed only by a rule of the instance
q(X) :- d(X), #sum{Y : p(Y), Y != X} >= 3.
