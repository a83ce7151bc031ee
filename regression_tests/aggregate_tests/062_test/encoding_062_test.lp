% #show terms with aggregates in their bodies
big :- #sum{X : a(X)} > 4.
#show big/0.
#show size(N) : N = #count{X : a(X)}.
#show low(X) : a(X), #min{Y : a(Y)} = X.
