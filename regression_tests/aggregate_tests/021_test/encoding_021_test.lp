% #inf and #sup as members of #min and #max, and the empty tuple, which has no weight
lo(M) :- M = #min{X : a(X)}.
hi :- #max{X : a(X)} >= #sup.
low :- #max{X : a(X)} <= #inf.
bare(M) :- M = #max{ : p; 1 : a(1)}.
