span(0,2). span(1,3). span(2,4). span(3,1).
{a(1..4)}.
