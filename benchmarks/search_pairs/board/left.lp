% 100 queens, with a choice for each row and each column

row(1..100).
1 { q(R,C) : row(C) } 1 :- row(R).
1 { q(R,C) : row(R) } 1 :- row(C).
:- 2 { q(R,C) : row(R), row(C), R-C=D }, D=-99..99.
:- 2 { q(R,C) : row(R), row(C), R+C=D }, D=2..200.
