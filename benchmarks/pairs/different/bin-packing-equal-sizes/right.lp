% The tuple lacks the item, so two items of one size count once.
1 { put(I,B) : bin(B) } 1 :- size(I,_).
:- bin(B), capacity(C), #sum{ S : put(I,B), size(I,S) } > C.
