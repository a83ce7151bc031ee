% an undefined term under not deletes the rule instance
p(X) :- a(X), not b(2/X).
:- a(X), not b(X+1), b(3).
