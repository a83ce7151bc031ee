{ work(1..7) } = 4.
:- work(T), work(T+1), work(T+2).
