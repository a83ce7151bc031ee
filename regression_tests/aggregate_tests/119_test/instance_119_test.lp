% random graph: 7 vertices, 8 edges, seed 3
vertex(1..7).
edge(1,2).
edge(1,4).
edge(1,7).
edge(2,3).
edge(2,5).
edge(2,6).
edge(3,4).
edge(4,5).
