% a body set counts literals: a, not a and not not a differ, a repeated literal does not
signs :- 3 {a(X) : d(X); not a(X) : b(X); not not a(1)}.
once :- {a(1); a(1); a(X) : b(X)} = 1.
