% #max over a negated weight, which is a symbol and not a negative integer
{p} :- 0 < #max{-U : b(U), U >= 0}.
