% a comparison over four variables, which no decoupling can split
:- a(A), a(B), a(C), a(D), A < B, B < C, A+B+C = D.
