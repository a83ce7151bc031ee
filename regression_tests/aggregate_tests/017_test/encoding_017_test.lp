% undefined arithmetic in a tuple or a condition drops only that element instance
t :- #count{6/X : a(X)} >= 2.
c :- #count{X : a(X), not a(2/X)} = 1.
