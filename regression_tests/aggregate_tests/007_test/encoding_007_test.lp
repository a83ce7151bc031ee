% the global variable occurs only in the tuple, where it may merge two tuples
two(G) :- g(G), #count{G : p; X : a(X)} >= 2.
big(G) :- g(G), #sum{G,X : a(X)} > 3.
