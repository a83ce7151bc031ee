% old.lp, for an application that can close a street.
#include "old.lp".
#external closed(4,1).
:- next(X,Y), closed(X,Y).
