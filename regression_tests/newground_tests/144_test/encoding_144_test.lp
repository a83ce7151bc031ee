% recursion through the condition of a conditional, which is an implication
p(X) :- a(X), q(Y) : p(Y), e(Y,X).
q(X) :- p(X), b(X).
