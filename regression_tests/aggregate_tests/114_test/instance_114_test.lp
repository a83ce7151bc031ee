% random digraph: 6 vertices, 15 edges, seed 4
vertex(1..6).
start(1).
edge(1,2).
edge(1,3).
edge(1,4).
edge(1,5).
edge(1,6).
edge(2,1).
edge(2,6).
edge(3,2).
edge(3,4).
edge(3,5).
edge(3,6).
edge(4,6).
edge(5,1).
edge(6,1).
edge(6,5).
