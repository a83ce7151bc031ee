% configuration: components in the bays of a server, with dependencies, power and a budget
kind(K) :- part(_,K).

% one power supply, and at most one fitting part in each bay
{supply(S) : watts(S,_)} = 1.
fits(P,B) :- part(P,K), accepts(B,K).
{put(P,B) : fits(P,B)} 1 :- accepts(B,_).
used(P) :- put(P,_).
filled(B) :- put(_,B).

% quantities
:- kind(K), least(K,N), #count{B : put(P,B), part(P,K)} < N.
:- stock(P,N), #count{B : put(P,B)} > N.

% bays of a bank fill in order and hold the same part
:- follows(A,B), filled(B), not filled(A).
:- follows(A,B), put(P,A), put(Q,B), P != Q.

% features, which may imply each other
has(F) :- used(P), provides(P,F).
has(G) :- has(F), implies(F,G).
needed(F) :- wanted(F).
needed(F) :- used(P), requires(P,F).
:- needed(F), not has(F).
:- conflict(P,Q), used(P), used(Q).

% power and cooling
:- supply(S), watts(S,W), #sum{D,B : put(P,B), draw(P,D)} > W.
hot :- #max{D : used(P), draw(P,D)} >= 4.
fan(small) ; fan(large) :- not hot.
fan(large) :- hot.

% price
item(B,C) :- put(P,B), price(P,C).
item(supply,C) :- supply(S), price(S,C).
item(fan,C) :- fan(F), price(F,C).
:- budget(M), #sum{C,I : item(I,C)} > M.

#minimize{C,I : item(I,C)}.
#show put/2.
#show supply/1.
#show fan/1.
