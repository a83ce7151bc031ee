:- not a. :- a.
