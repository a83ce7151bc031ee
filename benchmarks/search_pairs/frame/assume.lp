:- set(F,T), unset(F,T).
:- init(F), not fluent(F).
:- set(F,T), not fluent(F).
:- set(F,T), not step(T).
:- unset(F,T), not step(T).
:- step(T), T < 1.
:- step(T), T > 1, not step(T-1).
