% a dense condition: the number of triangles
many :- #count{A,B,C : e(A,B), e(B,C), e(A,C)} >= 2.
apex(A) :- v(A), #count{B : e(A,B), e(B,C), e(A,C)} = 1.
