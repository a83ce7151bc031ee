horizon(7). job(1,1,2). job(2,1,1). job(3,2,3). before(2,3).
