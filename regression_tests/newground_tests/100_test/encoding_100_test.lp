% a choice with a local and a global variable that swap roles in the next rule
{to(X,Y) : d(Y), Y > X} = 1 :- a(X), not a(X+1).
{back(X,Y) : to(X,Y)} 1 :- a(Y), d(Y).
