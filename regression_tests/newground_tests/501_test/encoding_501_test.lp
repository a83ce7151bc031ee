% scheduling: tasks on machines, with precedences, a shared crew and soft due dates
slot(1..horizon).
task(J) :- duration(J,_).
machine(M) :- can(_,M).

% each task gets one machine and one start
{on(J,M) : can(J,M)} = 1 :- task(J).
{start(J,T) : slot(T), T+D-1 <= horizon} = 1 :- duration(J,D).
end(J,T+D-1) :- start(J,T), duration(J,D).
runs(J,T..T+D-1) :- start(J,T), duration(J,D).
busy(M,T) :- on(J,M), runs(J,T).

% order
before(I,J) :- precedes(I,J).
before(I,K) :- before(I,J), precedes(J,K).
:- before(I,J), end(I,E), start(J,S), S <= E.
:- release(J,R), start(J,S), S < R.

% a change of machine between dependent tasks takes one slot
:- precedes(I,J), on(I,M), not on(J,M), end(I,E), start(J,E+1).

% resources
:- on(I,M), on(J,M), I < J, runs(I,T), runs(J,T).
:- down(M,T), busy(M,T).
:- slot(T), crew(K), #sum{N,J : runs(J,T), workers(J,N)} > K.
:- machine(M), shift(K), #count{T : busy(M,T)} > K.

% quality
makespan(S) :- S = #max{E : end(_,E)}.
late(J,E-D) :- end(J,E), due(J,D), E > D.
:- #count{J : late(J,_)} >= 2.
:~ late(J,N). [N@2,J]
:~ makespan(S). [S@1]

#show on/2.
#show start/2.
