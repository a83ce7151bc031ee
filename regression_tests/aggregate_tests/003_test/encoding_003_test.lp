% an assignment feeds the condition of another assignment
second(S) :- M = #max{X : a(X)}, S = #max{Y : a(Y), Y < M}.
