w(a,0). w(b,2). w(c,2). w(d,1). w(e,3).
{take(I)} :- w(I,_).
