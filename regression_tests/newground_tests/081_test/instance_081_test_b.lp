{a(1..2); c(1)}.
#defined b/1.
