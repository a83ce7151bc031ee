% The same by disjunction, with the overlaps found pairwise.
use(S); skip(S) :- price(S,_).
:- in(E,_), skip(S) : in(E,S).
:- budget(B), not #sum{ P,S : not skip(S), price(S,P) } <= B.
:~ price(S,P), not skip(S). [P@1,S]
twice(E) :- in(E,S), in(E,T), S < T, use(S), use(T).
:~ twice(E). [1@0,E]
#show use/1.
