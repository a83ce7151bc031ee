#external p(0). [true]
{ a }.
