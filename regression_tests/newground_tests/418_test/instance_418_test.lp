b(0).
#external q(0).
{ a }.
