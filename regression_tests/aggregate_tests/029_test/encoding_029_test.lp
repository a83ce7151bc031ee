% tuples that are facts, mixed with guessed and impossible ones
c :- #count{X : a(X)} = 3.
s :- #sum{X : a(X); 5 : d(1); 7 : d(9)} > 10.
m :- #min{X : a(X)} < 2.
