% a #sum+ head on a cycle, where gringo counts a negative weight
#sum+{-1 : p(X); 2 : r} != 2 :- q(Y), d(X).
