% #sum+ drops the negative weights that #sum counts
plus :- #sum+{X-2,X : a(X)} >= 2.
plain :- #sum{X-2,X : a(X)} >= 2.
exact :- not #sum+{X-2,X : a(X)} != 1.
