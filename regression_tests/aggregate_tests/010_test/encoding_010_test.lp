% the global variable is bound only by a chain of comparisons
above(K) :- 0 < K < 4, #count{X : a(X), X > K} >= 2.
