% Each value once in each row and column.
n(1..N) :- size(N).
1 { cell(R,C,V) : n(V) } 1 :- n(R), n(C).
:- cell(R,C,V), cell(R,D,V), C < D.
:- cell(R,C,V), cell(S,C,V), R < S.
