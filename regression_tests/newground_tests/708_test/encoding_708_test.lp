% no marker; a dense condition in #show
#show on/1.
#show ring(A) : f(A,B), f(B,C), f(C,D), f(D,E), f(E,A).
