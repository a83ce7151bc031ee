{s; t; u}.
q :- u.
