% #heuristic and #project leave the answer sets as they are
p(X) :- a(X), a(Y), Y = X+1.
#heuristic a(X) : p(X). [1,true]
#project p/1.
