% markers: a cycle runs through the marked rule and the unmarked rules on both sides
p(X) :- s(X).
#program rules.
q(Y) :- p(X), e(X,Y).
#program base.
p(X) :- q(X), X > 1.
