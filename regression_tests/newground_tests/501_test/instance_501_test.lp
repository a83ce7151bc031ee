#const horizon = 6.
duration(cut,2). duration(drill,1). duration(paint,2). duration(pack,1).
can(cut,m1). can(drill,(m1;m2)). can(paint,(m1;m2)). can(pack,(m1;m2)).
precedes(cut,drill). precedes(drill,pack).
release(paint,2). down(m2,3). due(drill,3). due(paint,4). due(pack,6).
workers(cut,2). workers(drill,1). workers(paint,2). workers(pack,1).
crew(3). shift(4).
