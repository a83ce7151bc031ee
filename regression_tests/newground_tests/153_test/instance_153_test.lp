plug(1..2).
{wire(1,2); wire(2,3); wire(3,2); wire(3,1)}.
