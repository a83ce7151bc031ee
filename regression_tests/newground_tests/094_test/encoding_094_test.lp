% choice bounds that are variables of the body only
L {p(X) : d(X)} H :- lo(L), hi(H), L <= H.
