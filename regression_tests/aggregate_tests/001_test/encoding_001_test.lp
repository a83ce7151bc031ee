% several aggregates in one rule, sharing a global variable and a local name
hub(X) :- v(X), #count{Y : e(X,Y)} >= 2, #sum{Y : e(Y,X)} < 3, not #max{Y : e(Y,X)} = 1.
