% the instance has #show and #minimize statements over rewritten heads
lone(X) :- a(X), not a(X-1), not a(X+1).
