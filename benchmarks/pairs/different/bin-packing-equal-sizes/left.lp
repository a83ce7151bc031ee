% The sizes in a bin add up to at most its capacity.
1 { put(I,B) : bin(B) } 1 :- size(I,_).
:- bin(B), capacity(C), #sum{ S,I : put(I,B), size(I,S) } > C.
