% #sum of two elements with opposite signs, under != and =
skew :- #sum{X,l : l(X); -X,r : r(X)} != 0.
one :- #sum{X,l : l(X); -X,r : r(X)} = 1.
