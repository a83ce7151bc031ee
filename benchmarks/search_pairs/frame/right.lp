% the same with inertia for both values
holds(F,0) :- init(F).
off(F,0) :- fluent(F), not init(F).
holds(F,T) :- set(F,T).
off(F,T) :- unset(F,T).
holds(F,T) :- holds(F,T-1), step(T), not off(F,T).
off(F,T) :- off(F,T-1), step(T), not holds(F,T).
