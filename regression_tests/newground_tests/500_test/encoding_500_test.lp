% planning: a robot with a limited load and battery delivers parcels within a horizon
time(1..horizon).
road(X,Y,C) :- street(X,Y,C).
road(Y,X,C) :- street(X,Y,C).
parcel(P) :- weight(P,_).

% initial state
at(L,0) :- depot(L).
lies(P,L,0) :- origin(P,L).

% in each step, drive or handle any number of parcels
{move(Y,T) : road(_,Y,_)} 1 :- time(T).
{load(P,T); unload(P,T)} :- parcel(P), time(T).
moving(T) :- move(_,T).
handling(T) :- load(_,T).
handling(T) :- unload(_,T).
:- moving(T), handling(T).

% preconditions
:- move(Y,T), at(X,T-1), not road(X,Y,_).
:- load(P,T), at(L,T-1), not lies(P,L,T-1).
:- unload(P,T), not carried(P,T-1).
:- unload(P,T), at(L,T-1), not target(P,L).

% effects and inertia
at(Y,T) :- move(Y,T).
at(X,T) :- at(X,T-1), time(T), not moving(T).
carried(P,T) :- load(P,T).
carried(P,T) :- carried(P,T-1), time(T), not unload(P,T).
lies(P,L,T) :- unload(P,T), target(P,L).
lies(P,L,T) :- lies(P,L,T-1), time(T), not load(P,T).

% resources
:- time(T), capacity(K), #sum{W,P : carried(P,T), weight(P,W)} > K.
spent(T,C) :- move(Y,T), at(X,T-1), road(X,Y,C).
:- battery(B), #sum{C,T : spent(T,C)} > B.

% goal
:- target(P,L), not lies(P,L,horizon).

#minimize{C,T : spent(T,C)}.
#show move/2.
#show load/2.
#show unload/2.
