% a conditional disjunct that is also in the body, beside an aggregate: gringo drops the rule
b : a :- #count{1 : c} <= 0, b.
