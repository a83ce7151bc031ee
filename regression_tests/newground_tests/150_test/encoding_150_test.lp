% a dense recursive body with a unary head
r(A) :- r(B), e(B,A), e(B,C), e(C,A).
