% user predicates and variables that start with an underscore or end in a prime
_sat :- _dom(_X), _pick(_X,X'), not _dom(X').
__b(X'') :- _pick(X'',_), not _sat.
p'(_c) :- __b(_X), _X > 1.
