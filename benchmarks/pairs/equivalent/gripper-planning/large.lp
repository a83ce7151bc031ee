room(1..3). ball(1..6). horizon(30).
