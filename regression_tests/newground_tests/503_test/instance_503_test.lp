#const height = 4.
#const width = 4.
clue((2,2),2).
row_count(1,1,2). row_count(4,0,2).
col_sum(4,5).
max_dead_ends(4).
