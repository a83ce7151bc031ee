d(1..3).
#external x(4). [true]
#external x(5).
