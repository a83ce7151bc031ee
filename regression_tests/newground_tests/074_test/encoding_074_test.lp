% unary minus on numbers, constants and function terms, where a string is undefined
both(X) :- a(X), a(-X).
flip(X) :- a(-X), not a(X).
