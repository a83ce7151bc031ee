% not, not not, a comparison and #false as heads
not a(X) :- e(X,Y), a(Y).
not not a(Y) :- e(X,Y), b(X).
X < Y :- b(X), a(Y).
#false :- a(X), e(Y,X), not b(Y), X > 2.
