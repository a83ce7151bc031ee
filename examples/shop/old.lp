% Tasks on one machine do not overlap. The variable start(T) is a task's start.
&diff{ 0 - start(T) } <= 0 :- task(T,_).
&diff{ start(T) - 0 } <= 10 - D :- task(T,D).
{ first(T,U) } :- task(T,_), task(U,_), T < U.
&diff{ start(T) - start(U) } <= -D :- first(T,U), task(T,D).
&diff{ start(U) - start(T) } <= -D :- task(T,_), task(U,D), T < U, not first(T,U).
#show first/2.
