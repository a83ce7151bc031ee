room(1..2). ball(1..2). horizon(6).
