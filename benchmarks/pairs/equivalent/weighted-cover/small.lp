budget(20).
price(S,S*7\9+1) :- S = 1..7.
in(E,(E*K+K*K)\7+1) :- E = 1..5, K = 1..3.
