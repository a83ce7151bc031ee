bin(1..2). capacity(6). size(1,4). size(2,4). size(3,1).
