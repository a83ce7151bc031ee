% a global value with no tuple at all: the empty set for each function
none(G) :- g(G), #count{X : in(G,X)} = 0.
zero(G) :- g(G), #sum{X : in(G,X)} = 0.
top(G) :- g(G), #min{X : in(G,X)} = #sup.
bottom(G) :- g(G), #max{X : in(G,X)} = #inf.
