% user names that a rewriter might pick for its helpers, some only in the instance or a body
b(X) :- pick_x(X), dom_x(D), X < D, not sat.
ok_1(X) :- b(X), not unfound(X), not aux_1.
#defined unfound/1.
