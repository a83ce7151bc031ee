{a(2); a(l); a(m); a(z)}.
