% the cycle runs through a body atom while the aggregate is off the cycle
r(Y) :- r(X), e(X,Y), #count{Z : e(X,Z)} <= 1.
