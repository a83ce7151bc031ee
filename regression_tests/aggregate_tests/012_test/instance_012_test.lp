cap(u,1). cap(v,2).
{in(u,1..3); in(v,1..3)}.
