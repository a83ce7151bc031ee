% faulty: the count leaves out loops
{ keep(X,Y) } :- edge(X,Y).
source(X) :- edge(X,Y).
:- source(X), #count{ Y : keep(X,Y), X != Y } > 2.
