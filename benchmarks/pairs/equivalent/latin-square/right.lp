% At most once, by a ladder along each row and a count over each column.
n(1..N) :- size(N).
{ cell(R,C,V) } :- n(R), n(C), n(V).
filled(R,C) :- cell(R,C,_).
:- n(R), n(C), not filled(R,C).
:- cell(R,C,V), cell(R,C,W), V != W.
seen(R,C+1,V) :- cell(R,C,V).
seen(R,C+1,V) :- seen(R,C,V), n(C).
:- seen(R,C,V), cell(R,C,V).
:- n(C), n(V), #count{ R : cell(R,C,V) } > 1.
