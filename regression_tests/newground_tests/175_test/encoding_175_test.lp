% an #external atom stops being external once a ground rule can derive it
#external x(X) : d(X). [free]
x(X) :- e(X,Y), a(Y).
