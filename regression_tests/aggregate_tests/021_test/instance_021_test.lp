{p; a(#inf); a(1); a(#sup)}.
