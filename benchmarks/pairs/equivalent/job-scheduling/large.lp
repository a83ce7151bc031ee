horizon(40).
job(J,J\4,J*7\5+1) :- J = 1..20.
before(J,J+1) :- J = 1..19, J\4 != 0.
