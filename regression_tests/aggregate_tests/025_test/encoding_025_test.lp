% the tuple X,Y differs from the one-term tuple (X,Y), and X from (X,)
pairs :- #count{X,Y : e(X,Y); (X,Y) : e(X,Y)} >= 4.
ones :- #count{X : e(X,_); (X,) : e(_,X)} = 3.
weight :- #sum{X,Y : e(X,Y); (X,Y) : e(X,Y)} = 3.
