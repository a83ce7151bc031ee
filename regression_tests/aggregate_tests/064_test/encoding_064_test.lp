% user predicates, constants and variables that start with an underscore
_tuple(_X) :- _dom(_X), #count{_Y : _aux(_Y), _Y != _X; _t : __agg} >= 2.
_count(N') :- N' = #count{X' : _tuple(X')}.
