% strings with quotes, backslashes, percent signs, full stops and a marker inside
p(X) :- a(X), a(Y), X < Y, Y != "a\"b".
:- a("% no comment"), a("#program rules."), not a("x\\y\n").
