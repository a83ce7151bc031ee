% no marker; dense bodies in a weak constraint and in #maximize
:~ f(A,B), f(B,C), f(C,D), f(D,E), f(E,A). [A@1,A]
#maximize { 2@2,B : f(A,B), f(B,C), f(C,D), f(D,E), f(E,A), not f(B,A) }.
