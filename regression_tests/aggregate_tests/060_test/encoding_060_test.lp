% weak constraints with aggregates in their bodies, at two priorities
:~ g(G), #count{X : in(G,X)} >= 2. [3@1,G]
:~ S = #sum{X : in(_,X)}. [-S@0]
