% head aggregates #sum with a negative weight and #count with merged tuples
#sum{W,X : p(X) : w(X,W)} = K :- goal(K), not off(K).
#count{X\2 : q(X) : p(X)} = 2 :- goal(K), goal(J), K < J, off(J).
