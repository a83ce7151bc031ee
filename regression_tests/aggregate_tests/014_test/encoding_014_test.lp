% #sum with zero weights, and equal weights kept apart or merged by the tuple
apart :- #sum{W,I : take(I), w(I,W)} >= 4.
merged :- #sum{W : take(I), w(I,W)} >= 4.
nothing :- #sum{W,I : take(I), w(I,W)} <= 0.
