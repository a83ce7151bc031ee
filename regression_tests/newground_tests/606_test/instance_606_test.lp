b.
a(1).
#external a(2).
#external p(1).
