% two cycles in sequence, the second also depending negatively on the first
r(Y) :- r(X), e(X,Y).
t(X) :- r(X), goal(X).
t(X) :- t(Y), e(Y,X), not r(Y+1).
