% Cover every element at the least price.
{ use(S) } :- price(S,_).
covered(E) :- use(S), in(E,S).
:- in(E,_), not covered(E).
:- budget(B), #sum{ P,S : use(S), price(S,P) } > B.
#minimize{ P@1,S : use(S), price(S,P) }.
:~ in(E,_), 2 { use(S) : in(E,S) }. [1@0,E]
#show use/1.
