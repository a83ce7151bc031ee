:- colour(_,C), C > 1, not colour(_,C-1).
