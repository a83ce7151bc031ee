% a cycle over predicates whose ground program is tight
on(X,T) :- on(Y,T-1), e(Y,X), time(T).
