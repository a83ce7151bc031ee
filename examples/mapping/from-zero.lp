{ shift(0..6) } = 4.
:- shift(T-2), shift(T-1), shift(T).
