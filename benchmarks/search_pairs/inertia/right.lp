% the same by default negation of the contrary, which is right if no action adds what it deletes
time(0..6).
{ do(A,T) : action(A) } 1 :- time(T), T > 0.
holds(F,0) :- init(F).
holds(F,T) :- do(A,T), adds(A,F), not deletes(A,F).
fails(F,T) :- do(A,T), deletes(A,F), fluent(F).
holds(F,T+1) :- holds(F,T), time(T+1), not fails(F,T+1).
