% body sets as an assignment, under not, and with classical negation
n(N) :- N = {a(X); -a(X) : d(X); b}, X = 1.
off :- not 1 {a(Y) : d(Y); -a(Y) : d(Y)} 2.
