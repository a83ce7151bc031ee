task(a,3). task(b,2). task(c,3).
