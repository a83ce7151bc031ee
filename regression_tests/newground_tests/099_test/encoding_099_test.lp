% a head predicate that the instance also guesses, so truth needs no rewritten rule
p(X) :- e(X,Y), e(Y,Z), X != Z.
