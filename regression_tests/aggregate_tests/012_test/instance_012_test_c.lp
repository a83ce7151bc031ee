{cap(u,-1); cap(u,2)}.
in(u,1).
{in(u,2..3)}.
