% the same subgraphs, with a count
{ keep(X,Y) } :- edge(X,Y).
source(X) :- edge(X,Y).
:- source(X), #count{ Y : keep(X,Y) } > 2.
