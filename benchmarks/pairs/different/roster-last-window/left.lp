% No nurse works more than three days in a row.
day(1..D) :- days(D).
{ work(N,D,S) : shift(S) } 1 :- nurse(N), day(D).
:- day(D), shift(S), not 1 { work(N,D,S) : nurse(N) }.
:- work(N,D,night), work(N,D+1,early).
:- nurse(N), day(D), 4 #count{ E : work(N,E,_), D <= E, E <= D+3 }.
#show work/3.
