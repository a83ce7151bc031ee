s(1,2).
{open(1..3); link(2,3); link(3,2); link(1,3)}.
