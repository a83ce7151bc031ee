% markers in comments are no markers, and one line may hold several statements
% #program rules.
p(X) :- a(X), %* inline *% a(Y),
        X < Y. q(X) :- a(X), not p(X).
%*
#program base.
:- a(1).
*%
:- q(2), p(1).
