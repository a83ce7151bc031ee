% a start is reached, searching backwards from the goals
{ use(X,Y) } :- edge(X,Y).
behind(X) :- goal(X).
behind(X) :- behind(Y), use(X,Y).
met :- behind(X), start(X).
:- not met.
