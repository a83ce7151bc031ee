% #minimize and #maximize over a rewritten head, with variable priorities and a symbolic weight
up(X,Y) :- a(X), a(Y), X < Y.
#minimize{Y@X,t : up(X,Y)}.
#maximize{X@1,t : a(X); 2@1,t : up(_,3)}.
