% an assignment bounds a choice head and names the atoms of a disjunction
N {p(X) : d(X)} N :- N = #count{Y : a(Y)}.
l(S) ; r(S) :- S = #sum{X : p(X)}, S > 3.
