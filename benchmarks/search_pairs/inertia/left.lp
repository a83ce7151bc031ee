% a fluent holds until an action ends it
time(0..6).
{ do(A,T) : action(A) } 1 :- time(T), T > 0.
holds(F,0) :- init(F).
holds(F,T) :- do(A,T), adds(A,F).
holds(F,T) :- holds(F,T-1), time(T), not ended(F,T).
ended(F,T) :- do(A,T), deletes(A,F).
