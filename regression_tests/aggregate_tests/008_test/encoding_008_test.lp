% the global variable occurs in both guards and in the condition
band(L,H) :- span(L,H), L <= #count{X : a(X), X != L} < H.
