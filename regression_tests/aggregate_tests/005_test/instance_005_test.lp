g(u;v;w).
{in(u,-1); in(u,1); in(v,0); in(v,2); in(stray,1)}.
