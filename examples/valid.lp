% Edges connect nodes, and there is a node.
:- edge(X,Y), not node(X).
:- edge(X,Y), not node(Y).
:- not node(_).
