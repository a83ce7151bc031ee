% The streak counter stops one day early.
day(1..D) :- days(D).
{ work(N,D,S) : shift(S) } 1 :- nurse(N), day(D).
staffed(D,S) :- work(_,D,S).
:- day(D), shift(S), not staffed(D,S).
:- work(N,D-1,night), work(N,D,early).
streak(N,D,1) :- work(N,D,_).
streak(N,D,K+1) :- streak(N,D-1,K), work(N,D,_), K < 4, day(D+1).
:- streak(_,_,4).
#show work/3.
