% no marker; a dense rule on a positive cycle, which only some guesses support from outside
r(1) :- on(0).
r(F) :- r(A), f(A,B), f(B,C), f(C,D), f(D,E), f(E,F).
