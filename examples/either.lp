a; b.
