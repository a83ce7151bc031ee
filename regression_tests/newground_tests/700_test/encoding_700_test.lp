% no marker; a dense constraint: no closed walk of five arcs avoids the arc back
:- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A), not f(B,A).
