cap(u,0). cap(v,many).
{in(u,1..2); in(v,1..2)}.
