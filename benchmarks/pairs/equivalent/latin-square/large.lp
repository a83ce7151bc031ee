size(14).
