size(3).
