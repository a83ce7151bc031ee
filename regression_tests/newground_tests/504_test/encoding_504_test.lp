% saturation: buy links so that all sites stay connected whichever fragile link fails
site(X) :- offer(X,_,_).
site(Y) :- offer(_,Y,_).

% the design, within a budget and the ports of each site
{buy(X,Y)} :- offer(X,Y,_).
{armour(X,Y)} :- buy(X,Y).
link(X,Y) :- buy(X,Y).
link(Y,X) :- buy(X,Y).
fragile(X,Y) :- buy(X,Y), not armour(X,Y).
cost(link(X,Y),C) :- buy(X,Y), offer(X,Y,C).
cost(armour(X,Y),C) :- armour(X,Y), armour_price(C).
:- budget(B), #sum{C,I : cost(I,C)} > B.
:- ports(X,K), #count{Y : link(X,Y)} > K.

% every cut of the sites, with the gateway inside ...
inside(X) ; outside(X) :- site(X), not gateway(X).
inside(X) :- gateway(X).
crosses(X,Y) :- buy(X,Y), inside(X), outside(Y).
crosses(X,Y) :- buy(X,Y), outside(X), inside(Y).

% ... is trivial, or is crossed by an armoured link or by two fragile ones
safe :- inside(X) : site(X).
safe :- crosses(X,Y), armour(X,Y).
safe :- #count{X,Y : crosses(X,Y), fragile(X,Y)} >= 2.

% saturate
inside(X) :- safe, site(X).
outside(X) :- safe, site(X), not gateway(X).
:- not safe.

#minimize{C,I : cost(I,C)}.
#show buy/2.
#show armour/2.
