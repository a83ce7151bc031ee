% a body in unconnected parts, one of which can have an empty domain
p(X) :- a(X), b(Y), b(Z), Y < Z, not c(_).
