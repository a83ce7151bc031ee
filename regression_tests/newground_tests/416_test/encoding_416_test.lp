% an #external atom whose only rule can never apply, yet ends its being external
p(0) :- 1 <= #min { 0 : p(0) } <= 1.
q :- a, not p(0).
