% an #external atom that stays external, since a fact satisfies its only rule, a disjunction
p; q(0).
p :- b(0).
