% #const values that are a function term and a string, and a predicate named like a constant
#const home = f(1).
#const tag = "x".
home(X) :- a(X), a(home), X != home.
p(tag,X) :- home(X), X != tag.
