% experiment S1: stable marriage, where a #count lets one person a side have three partners
{match(M,W)} :- man(M), woman(W).
:- man(M), not match(M,_).
:- woman(W), not match(_,W).

% stability: no unmatched pair in which both prefer the other to one of their partners
man_prefers(M,W) :- match(M,V), man_score(M,V,S), man_score(M,W,T), T > S.
woman_prefers(W,M) :- match(N,W), woman_score(W,N,S), woman_score(W,M,T), T > S.
:- man_prefers(M,W), woman_prefers(W,M), not match(M,W).

#program rules.
:- #count{M : match(M,A), match(M,B), match(M,C), A < B, B < C} >= 2.
:- #count{W : match(A,W), match(B,W), match(C,W), A < B, B < C} >= 2.
