% The same domain with generic fluents and delete effects.
time(1..H) :- horizon(H).
{ do(go(R),T) : room(R); do(pick(B),T) : ball(B); do(drop(B),T) : ball(B) } :- time(T).
:- do(A,T), do(B,T), A < B.
holds(robot(1),0).
holds(at(B,1),0) :- ball(B).
add(robot(R),T) :- do(go(R),T).
del(robot(R),T) :- do(go(S),T), room(R), R != S.
add(held(B),T) :- do(pick(B),T).
del(at(B,R),T) :- do(pick(B),T), room(R).
add(at(B,R),T) :- do(drop(B),T), holds(robot(R),T-1).
del(held(B),T) :- do(drop(B),T).
holds(F,T) :- add(F,T).
holds(F,T) :- holds(F,T-1), time(T), not del(F,T).
near(B,T) :- holds(robot(R),T), holds(at(B,R),T).
:- do(pick(B),T), not near(B,T-1).
:- do(drop(B),T), not holds(held(B),T-1).
:- holds(held(A),T), holds(held(B),T), holds(held(C),T), A < B, B < C.
:- horizon(H), ball(B), not holds(at(B,2),H).
#show do/2.
