work(T+1) :- shift(T).
