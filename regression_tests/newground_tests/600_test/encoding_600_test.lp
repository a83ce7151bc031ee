% unsatisfiable: three pigeons in two holes
:- in(P,H), in(Q,H), P < Q.
