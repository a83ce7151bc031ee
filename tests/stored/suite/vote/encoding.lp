% Who may vote.
adult(X) :- age(X,A), A >= 18.
