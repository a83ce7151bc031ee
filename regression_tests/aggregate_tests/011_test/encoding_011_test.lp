% a local variable is bound only by comparisons or by an assignment
gaps :- #count{X : 1 < X < 5, not a(X)} >= 2.
squares :- #sum{Y : a(X), Y = (X-3)*(X-3)} = 5.
