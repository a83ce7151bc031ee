% #minimize and #maximize over assigned values, of which #inf is ignored
peak(M) :- M = #max{X : a(X)}.
size(N) :- N = #count{X : a(X)}.
#minimize{M@2 : peak(M)}.
#maximize{N@1 : size(N)}.
