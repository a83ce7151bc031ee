% an interval or a pool in a guard means "for some value", also under not
iv :- #count{X : a(X)} = 1..2.
pool :- #sum{X : a(X)} = (3;7).
neg :- not #count{X : a(X)} <= 1..2.
