% n people a side, who give each other pseudo-random scores from 1 to `scores`
#const n=6.
#const seed=1.
#const scores=3.
man(1..n).
woman(1..n).

% The hash works modulo 32749, so no term leaves 32 bits for n up to 1000.
hash(X,Y,H) :- man(X), woman(Y),
   A = (7919*X + 104729*Y + 15013*(seed\32749)) \ 32749,
   B = (A*A + X*Y) \ 32749,
   H = (B*B + A) \ 32749.
man_score(M,W,1 + H\scores) :- hash(M,W,H).
woman_score(W,M,1 + (H/scores)\scores) :- hash(M,W,H).
