:- node(X), X <= 3, not colour(X,X).
