nurse(1..2). days(4). shift(early).
