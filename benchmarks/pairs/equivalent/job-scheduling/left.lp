% Start times are chosen directly; clashes are pairwise.
1 { start(J,T) : T = 0..H-D } 1 :- job(J,_,D), horizon(H).
:- start(J,S), start(K,T), job(J,M,D), job(K,M,_), J != K, S <= T, T < S+D.
:- before(J,K), start(J,S), start(K,T), job(J,_,D), T < S+D.
#show start/2.
