#const horizon = 5.
duration(cut,2). duration(drill,1). duration(paint,2).
can((cut;drill;paint),(m1;m2)).
precedes(cut,drill).
release(paint,2). release(drill,3). down(m1,5). due(cut,2). due(drill,3). due(paint,5).
workers(cut,2). workers(drill,1). workers(paint,2).
crew(3). shift(3).
