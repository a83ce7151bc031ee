% unsatisfiable: no subset of even weights has an odd #sum
:- #sum{X : a(X)} != 5.
