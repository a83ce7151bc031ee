% four-clique constraint
:- e(A,B), e(A,C), e(A,D), e(B,C), e(B,D), e(C,D).
