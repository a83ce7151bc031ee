% An order encoding of the start times, and a capacity for each machine and moment.
{ from(J,T) : T = 1..H-D } :- job(J,_,D), horizon(H).
from(J,0) :- job(J,_,_).
:- from(J,T), T > 0, not from(J,T-1).
start(J,T) :- from(J,T), not from(J,T+1).
runs(J,S..S+D-1) :- start(J,S), job(J,_,D).
:- job(_,M,_), horizon(H), T = 0..H, 2 { runs(J,T) : job(J,M,_) }.
:- before(J,K), from(J,T), job(J,_,D), not from(K,T+D).
#show start/2.
