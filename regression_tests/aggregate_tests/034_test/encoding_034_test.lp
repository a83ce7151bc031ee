% #sum against a symbol, a string and #inf; #min against a function term
s(B) :- b(B), #sum{X : a(X)} < B.
m(B) :- b(B), #min{f(X) : a(X)} <= B.
