% random preferences: 4 people a side, scores 1 to 3, seed 5
man(1..4).
woman(1..4).
man_score(1,1,2). man_score(1,2,3). man_score(1,3,3). man_score(1,4,3).
man_score(2,1,3). man_score(2,2,3). man_score(2,3,1). man_score(2,4,2).
man_score(3,1,3). man_score(3,2,2). man_score(3,3,3). man_score(3,4,1).
man_score(4,1,2). man_score(4,2,1). man_score(4,3,2). man_score(4,4,2).
woman_score(1,1,1). woman_score(1,2,1). woman_score(1,3,1). woman_score(1,4,3).
woman_score(2,1,3). woman_score(2,2,1). woman_score(2,3,3). woman_score(2,4,1).
woman_score(3,1,2). woman_score(3,2,1). woman_score(3,3,1). woman_score(3,4,3).
woman_score(4,1,1). woman_score(4,2,1). woman_score(4,3,3). woman_score(4,4,3).
