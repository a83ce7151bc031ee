:- adds(A,F), deletes(A,F).
:- deletes(A,F), not fluent(F).
