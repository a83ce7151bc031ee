% a fluent holds until it is unset
holds(F,0) :- init(F).
holds(F,T) :- set(F,T).
holds(F,T) :- holds(F,T-1), step(T), not unset(F,T).
