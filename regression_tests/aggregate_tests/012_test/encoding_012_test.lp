% #count in a constraint with a bound from the instance, on three instances
:- cap(G,K), #count{X : in(G,X)} > K.
