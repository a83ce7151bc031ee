% an undefined guard drops the whole rule instance, also under not
p(B) :- b(B), #count{X : a(X)} >= 2/B.
q(B) :- b(B), not #count{X : a(X)} >= 2/B.
