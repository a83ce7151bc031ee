&diff{ end(T) - start(T) } = D :- task(T,D).
&diff{ start(T) } >= 0 :- task(T,_).
&diff{ end(T) } <= 10 :- task(T,_).
{ first(T,U) } :- task(T,_), task(U,_), T < U.
before(T,U) :- first(T,U).
before(U,T) :- task(T,_), task(U,_), T < U, not first(T,U).
&diff{ start(U) } > end(T) :- before(T,U).
#show first/2.
