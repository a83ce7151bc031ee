% a head aggregate on the cycle
#sum{Y : p(Y) : e(X,Y)} >= 3 :- p(X), on(X).
