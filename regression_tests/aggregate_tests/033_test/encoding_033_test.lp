% a large #count bound over a larger set, which no rewriting should unroll blindly
most :- #count{X : a(X)} >= 12.
:- #count{X : a(X)} > 13.
