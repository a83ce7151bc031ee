% One-way streets around a block.
node(1..4).
edge(1,2). edge(2,3). edge(3,4). edge(4,1).
