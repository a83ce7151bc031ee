nurse(1..15). days(28). shift(early;late;night).
