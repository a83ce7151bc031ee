% an aggregate beside a conditional literal that uses the same local name
full(G) :- g(G), #count{X : in(G,X)} >= 2, ok(X) : in(G,X).
