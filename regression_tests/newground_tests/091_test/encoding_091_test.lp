% intervals and pools in a head derive every value
fill(X..Y) :- a(X), a(Y), X+1 < Y.
side(X,(l;r)) :- fill(X), not a(X).
