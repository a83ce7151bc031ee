% #show terms with bodies, one of them equal to an atom, and everything else hidden
mid(Y) :- e(X,Y), e(Y,Z), X != Z.
#show.
#show (X,Y) : e(X,Y), not mid(X).
#show mid(X) : e(X,_).
#show 7 : mid(1).
