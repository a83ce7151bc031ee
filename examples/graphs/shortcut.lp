% The same block, with a shortcut from 4 to 2.
node(1..4).
edge(1,2). edge(2,3). edge(3,4). edge(4,1).
edge(4,2).
