{a(1..5)}.
#show lone/1.
#minimize{X : lone(X); -1,X : a(X)}.
