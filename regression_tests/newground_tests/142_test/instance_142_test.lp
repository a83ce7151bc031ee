var(1..3). term(a,1,2). term(b,2,1). term(c,2,3). term(d,3,1). term(e,4,1). term(f,1,5).
val(4,t). val(5,f).
{on(T)} :- term(T,_,_).
val(X,t) ; val(X,f) :- var(X).
val(X,(t;f)) :- sat, var(X).
