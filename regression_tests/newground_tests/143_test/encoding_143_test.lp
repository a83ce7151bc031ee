% recursion through the literal of a conditional: all predecessors are done
done(X) :- v(X), done(Y) : e(Y,X).
