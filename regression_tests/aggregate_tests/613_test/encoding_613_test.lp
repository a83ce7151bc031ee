% unsatisfiable: the same tuple from two elements counts once
:- #count{X : a(X); X : b(X)} < 3.
