% recursive monotone #count: two active neighbours activate a vertex, but not in a loop
on(X) :- v(X), #count{Y : on(Y), e(Y,X)} >= 2.
