% Adds that a walk does not stop short of the goal, but reads at/2 a step too early.
#include "steps.lp".

#program check(t).
:- at(X,t), X != 4, not at(_,t+1).
