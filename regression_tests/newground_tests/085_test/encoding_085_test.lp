% a head needs one witness for all literals, not one witness for each
corner(A) :- e(A,B), e(B,C), not e(A,C), A != C.
