% head aggregates #min and #max, where the empty set counts as #sup and #inf
#min{X : p(X) : d(X)} >= Y :- e(Y,Z), a(Z).
#max{X : q(X) : d(X)} != Z :- e(Y,Z), p(Y), a(Z).
