{a("a\"b"); a("% no comment"); a("#program rules."); a("x\\y\n"); a("")}.
