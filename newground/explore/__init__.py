"""Finding faults that no case covers, and measuring the rewritings."""
