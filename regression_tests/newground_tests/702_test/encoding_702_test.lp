% no marker; a dense rule with a bounded choice for its head
1 { tone(A\2,red); tone(A\2,blue) } 1 :- f(A,B), f(B,C), f(C,D), f(D,E), f(E,A), A != 6.
