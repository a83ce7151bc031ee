% a violated constraint, and an #external atom that a later rule makes a fact
p(X) :- a(X).
:- b.
