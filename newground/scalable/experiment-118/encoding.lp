% experiment S1 as dense constraints: at most one person a side has three partners
{match(M,W)} :- man(M), woman(W).
:- man(M), not match(M,_).
:- woman(W), not match(_,W).

% stability: no unmatched pair in which both prefer the other to one of their partners
man_prefers(M,W) :- match(M,V), man_score(M,V,S), man_score(M,W,T), T > S.
woman_prefers(W,M) :- match(N,W), woman_score(W,N,S), woman_score(W,M,T), T > S.
:- man_prefers(M,W), woman_prefers(W,M), not match(M,W).

#program rules.
:- match(M,A), match(M,B), match(M,C), A < B, B < C,
   match(N,D), match(N,E), match(N,F), D < E, E < F, M < N.
:- match(A,V), match(B,V), match(C,V), A < B, B < C,
   match(D,W), match(E,W), match(F,W), D < E, E < F, V < W.
