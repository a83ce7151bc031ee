% a head cycle whose disjunction and saturation are in the instance
sat :- term(T,X,Y), val(X,t), val(Y,f), on(T).
