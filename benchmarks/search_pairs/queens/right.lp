% 100 queens, without one of the solutions
{ queen(R,1..100) } = 1 :- R = 1..100.
:- C = 1..100, 2 { queen(R,C) }.
:- D = 2..200, 2 { queen(R,D-R) : R = 1..100 }.
:- D = -99..99, 2 { queen(R,R-D) : R = 1..100 }.
:- queen(R,2*R) : R = 1..50; queen(50+R,2*R-1) : R = 1..50.
