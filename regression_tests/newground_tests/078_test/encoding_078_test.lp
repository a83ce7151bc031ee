% variables bound by unification with a nested pattern
p(X,Z) :- a(T), T = f(X,g(Y)), b(Y), Z = (X,Y).
q(Y) :- a(f(_,g(Y+1))), not b(Y).
