"""From two programs to a result: ground them, choose what is compared, and explain."""
