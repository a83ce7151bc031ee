% recursive #sum+ stays monotone although some weights are negative
p(X) :- need(X,K), #sum+{W,Y : p(Y), w(Y,W)} >= K.
