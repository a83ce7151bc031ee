% not not in front of aggregates, with one and with two guards
p :- not not #count{X : a(X)} >= 2.
q :- not not 2 < #sum{X : a(X)} < 6.
r :- not not #min{X : a(X)} != 2.
