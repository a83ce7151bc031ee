bin(1..16). capacity(100).
size(I,I+3) :- I = 1..40. size(41,29).
