% Carry balls between rooms, one action a step. Inertia uses a "changed" predicate.
time(1..H) :- horizon(H).
action(go(R)) :- room(R).
action(pick(B)) :- ball(B).
action(drop(B)) :- ball(B).
{ do(A,T) : action(A) } 1 :- time(T).
robot(1,0).
at(B,1,0) :- ball(B).
robot(R,T) :- do(go(R),T).
moved(T) :- do(go(_),T).
robot(R,T) :- robot(R,T-1), time(T), not moved(T).
held(B,T) :- do(pick(B),T).
held(B,T) :- held(B,T-1), time(T), not do(drop(B),T).
at(B,R,T) :- do(drop(B),T), robot(R,T-1).
at(B,R,T) :- at(B,R,T-1), time(T), not do(pick(B),T).
:- do(pick(B),T), robot(R,T-1), not at(B,R,T-1).
:- do(drop(B),T), not held(B,T-1).
:- time(T), 3 { held(B,T) }.
:- horizon(H), ball(B), not at(B,2,H).
#show do/2.
