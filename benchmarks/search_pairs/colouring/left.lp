% three-colouring, with a bounded choice
1 { colour(X,1..3) } 1 :- node(X).
:- edge(X,Y), colour(X,C), colour(Y,C).
