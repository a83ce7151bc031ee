% #min and #max with =, != and two guards
eq :- #min{X : a(X)} = 2.
ne :- #max{X : a(X)} != 3.
mid :- 1 < #min{X : a(X)} <= 3.
out :- not 2 <= #max{X : a(X)} < 4.
