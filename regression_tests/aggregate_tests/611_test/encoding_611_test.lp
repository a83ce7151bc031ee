% unsatisfiable: #min exceeds #max only on the empty set, which is forbidden
:- L = #min{X : a(X)}, #max{X : a(X)} >= L.
:- #count{X : a(X)} = 0.
