% puzzle: shade cells so that clues, row counts and a connected white area all hold
row(1..height).
col(1..width).
cell((R,C)) :- row(R), col(C).
next((R,C),(R+1,C)) :- cell((R,C)), row(R+1).
next((R,C),(R,C+1)) :- cell((R,C)), col(C+1).
adjacent(A,B) :- next(A,B).
adjacent(B,A) :- next(A,B).

% clue cells stay white
{black(A)} :- cell(A), not clue(A,_).
white(A) :- cell(A), not black(A).

% a clue counts its black neighbours
:- clue(A,N), #count{B : adjacent(A,B), black(B)} != N.

% margins give the number of black cells in a row, and the sum of their rows in a column
:- row_count(R,L,H), not L {black((R,C)) : col(C)} H.
:- col_sum(C,S), #sum{R : black((R,C))} > S.

% no two by two block has one colour, and no three black cells form a line
shade(A,dark) :- black(A).
shade(A,light) :- white(A).
:- shade((R,C),S), shade((R+1,C),S), shade((R,C+1),S), shade((R+1,C+1),S).
:- black((R,C)), black((R,C+1)), black((R,C+2)).
:- black((R,C)), black((R+1,C)), black((R+2,C)).

% the white cells are connected
first(A) :- white(A), black(B) : cell(B), B < A.
reached(A) :- first(A).
reached(B) :- reached(A), adjacent(A,B), white(B).
:- white(A), not reached(A).

% dead ends are limited
dead_end(A) :- white(A), #count{B : adjacent(A,B), white(B)} = 1.
:- max_dead_ends(K), #count{A : dead_end(A)} > K.

#show black/1.
